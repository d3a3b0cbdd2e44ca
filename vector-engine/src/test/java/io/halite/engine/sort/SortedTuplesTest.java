package io.halite.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortedTuplesTest {
  /** Few codes are marked in a grid, more are sorted in one word, and the most take several. */
  @ParameterizedTest
  @CsvSource({"9, 300", "1000, 30", "1000, 300", "131072, 300", "262144, 300", "2000000000, 300"})
  void numbersRowsByTheRankOfTheirTuples(int side, int rows) {
    Random random = new Random(side);
    int[] sides = {side, 1, side, side};
    int[] sizes = {rows, 1, rows};
    int[][][] parts = new int[sizes.length][sides.length][];
    Set<int[]> expected = new TreeSet<>(Arrays::compare);
    for (int part = 0; part < sizes.length; part++) {
      for (int column = 0; column < sides.length; column++) {
        long highest = sides[column] - 1L;
        parts[part][column] =
            random.ints(sizes[part], 0, 6).map(i -> (int) (highest * i / 5)).toArray();
      }
      expected.addAll(tuples(parts[part]));
    }

    SortedTuples sorted = SortedTuples.of(i -> parts[i], sizes, sides, Execution.singleThreaded());

    List<int[]> distinct = tuples(sorted.codes());
    assertThat(distinct).containsExactlyElementsOf(expected);
    for (int part = 0; part < sizes.length; part++) {
      assertThat(Arrays.stream(sorted.ofRow()[part]).mapToObj(distinct::get))
          .containsExactlyElementsOf(tuples(parts[part]));
    }
  }

  private static List<int[]> tuples(int[][] columns) {
    List<int[]> rows = new ArrayList<>();
    while (rows.size() < columns[0].length) {
      rows.add(Arrays.stream(columns).mapToInt(codes -> codes[rows.size()]).toArray());
    }
    return rows;
  }
}
