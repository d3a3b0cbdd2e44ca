package io.halite.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TupleIndexTest {
  /** They pass from an array to a table with spare bits, and then to several stages. */
  @Test
  void tuplesKeepTheirNumbersAsColumnsGrow() {
    Random random = new Random(1);
    for (int width = 2; width <= 5; width++) {
      TupleIndex index = new TupleIndex(width, 8);
      Map<List<Integer>, Integer> expected = new LinkedHashMap<>();
      int[] cardinalities = new int[width];
      Arrays.fill(cardinalities, 1);
      for (int batch = 0; batch < 30 * width; batch++) {
        int grown = random.nextInt(width);
        cardinalities[grown] += cardinalities[grown] < 1 << 29 ? cardinalities[grown] : 0;
        int[][] codes = new int[width][];
        Arrays.setAll(codes, column -> random.ints(300, 0, cardinalities[column]).toArray());
        int[] ids = new int[300];
        index.add(codes, cardinalities, ids.length, ids);
        int[] wanted = new int[ids.length];
        Arrays.setAll(
            wanted, row -> expected.computeIfAbsent(tuple(codes, row), key -> expected.size()));
        assertThat(ids).isEqualTo(wanted);
        index.find(codes, ids.length, ids);
        assertThat(ids).isEqualTo(wanted);
      }
      int[][] all = index.codes(0, index.size());
      List<List<Integer>> listed = new ArrayList<>();
      for (int id = 0; id < index.size(); id++) {
        listed.add(tuple(all, id));
      }
      assertThat(listed).isEqualTo(List.copyOf(expected.keySet()));
    }
  }

  private static List<Integer> tuple(int[][] codes, int row) {
    return Arrays.stream(codes).map(column -> column[row]).toList();
  }
}
