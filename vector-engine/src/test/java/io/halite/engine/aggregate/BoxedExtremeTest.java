package io.halite.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.TextVectors;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BoxedExtremeTest {
  @Test
  void bytesAndCodesGiveWhatStringsDo() {
    List<String> texts = Arrays.asList(null, "", "a", "ab", "é", "\uFFFD", "😀");
    Vector dictionary = VectorBuilder.of(DataType.VARCHAR, texts);
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      int count = 1 + random.nextInt(12);
      int[] codes = random.ints(count, 0, 1 + random.nextInt(texts.size())).toArray();
      Vector coded = new DictionaryVector(codes, dictionary, count);
      Extreme function = new Extreme(random.nextBoolean(), DataType.VARCHAR);
      Object expected = extreme(function, coded.flatten());
      assertThat(extreme(function, coded)).isEqualTo(expected);
      assertThat(extreme(function, TextVectors.of(coded.flatten()))).isEqualTo(expected);
    }
  }

  private static Object extreme(Extreme function, Vector values) {
    Accumulator accumulator = function.newAccumulator();
    accumulator.ensureGroups(1);
    accumulator.addUngrouped(new Vector[] {values}, values.size());
    return accumulator.results(0, 1).get(0);
  }
}
