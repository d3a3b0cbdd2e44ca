package io.halite.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SorterTest {
  /** The sizes lie on both sides of what is sorted by insertion. */
  @Test
  void findsTheFirstRowsByOneNumberAndKeepsTiesInOrder() {
    Random random = new Random(1);
    long[] choices = {Long.MIN_VALUE, Long.MAX_VALUE, -1, 0, 1, 7, 1L << 40};
    for (int size : new int[] {0, 1, 2, 30, 181, 182, 2000}) {
      long[] values = random.ints(size + 3, 0, choices.length).mapToLong(i -> choices[i]).toArray();
      Batch batch = new Batch(new Vector[] {new LongVector(values, null, size)}, size);
      for (long limit : new long[] {0, 1, 20, Long.MAX_VALUE}) {
        for (boolean descending : new boolean[] {false, true}) {
          Comparator<Integer> ascending = Comparator.comparingLong(row -> values[row]);
          List<Integer> expected =
              IntStream.range(0, size)
                  .boxed()
                  .sorted(descending ? ascending.reversed() : ascending)
                  .limit(limit)
                  .toList();
          List<SortKey> keys = List.of(new SortKey(0, descending, false));
          int[] first = Sorter.first(batch, keys, limit, Execution.singleThreaded());
          assertThat(IntStream.of(first).limit(limit).boxed().toList()).isEqualTo(expected);
        }
      }
    }
  }
}
