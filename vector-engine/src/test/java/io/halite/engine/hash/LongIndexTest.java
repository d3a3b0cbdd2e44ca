package io.halite.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LongIndexTest {
  @Test
  void numbersSurviveEveryChangeBetweenArrayAndTable() {
    Random random = new Random(1);
    List<LongUnaryOperator> shapes =
        List.of(
            row -> row / 3,
            row -> -7 * row,
            row -> random.nextInt(50_000),
            row -> random.nextLong(),
            row -> (long) random.nextInt(5000) << 40,
            row -> row == 9000 ? Long.MIN_VALUE : row % 100,
            row -> Long.MAX_VALUE - 5000 + row);
    for (LongUnaryOperator shape : shapes) {
      LongIndex index = new LongIndex(8, 0, 0);
      Map<Long, Integer> expected = new HashMap<>();
      int reserved = 0;
      for (int from = 0; from < 20_000; from += 250) {
        if (from % 3000 == 0) {
          assertThat(index.reserve()).isEqualTo(expected.size() + reserved++);
        }
        long[] keys = LongStream.range(from, from + 250).map(shape).toArray();
        int[] ids = new int[keys.length];
        index.find(keys, keys.length, ids);
        assertThat(ids).isEqualTo(lookUp(expected, keys));
        for (long key : keys) {
          expected.putIfAbsent(key, expected.size() + reserved);
        }
        index.add(keys, keys.length, ids);
        assertThat(ids).isEqualTo(lookUp(expected, keys));
      }
    }
  }

  private static int[] lookUp(Map<Long, Integer> ids, long[] keys) {
    return LongStream.of(keys).mapToInt(key -> ids.getOrDefault(key, -1)).toArray();
  }
}
