package io.halite.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.ObjectVector;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ValueIndexTest {
  @Test
  void manyTextsAreNumberedAsAMapWould() {
    Random random = new Random(1);
    ValueIndex index = new ValueIndex(DataType.VARCHAR, 1);
    Map<Object, Integer> numbers = new HashMap<>();
    for (int batch = 0; batch < 100; batch++) {
      Object[] texts = new Object[1 + random.nextInt(2000)];
      Arrays.setAll(texts, i -> random.nextInt(99) == 0 ? null : "user" + random.nextInt(60_000));
      int[] ids = new int[texts.length];

      index.find(new ObjectVector(texts, texts.length), true, ids);
      assertThat(ids)
          .isEqualTo(Arrays.stream(texts).mapToInt(t -> numbers.getOrDefault(t, -1)).toArray());

      index.add(new ObjectVector(texts, texts.length), ids);
      Arrays.stream(texts).forEach(text -> numbers.putIfAbsent(text, numbers.size()));
      assertThat(ids).isEqualTo(Arrays.stream(texts).mapToInt(numbers::get).toArray());
    }
  }
}
