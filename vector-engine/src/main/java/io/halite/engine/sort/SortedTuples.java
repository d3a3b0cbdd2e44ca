package io.halite.engine.sort;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.hash.Grid;
import io.halite.engine.vector.Selection;

/**
 * The distinct tuples among rows of small codes, in order.
 *
 * @param ofRow each row's tuple
 * @param codes each column's, by tuple
 */
public record SortedTuples(int[] ofRow, int[][] codes) {
  /** A bit for each of this many combinations takes less room and time than sorting a row. */
  private static final int CELLS_PER_ROW = 64;

  private static final int MAX_CELLS = 1 << 30;
  private static final int BYTES_PER_MARKED_ROW = 12;
  private static final int BYTES_PER_SORTED_ROW = 32;

  /** Each column's codes are below its side. */
  public static SortedTuples of(int[][] rows, int[] sides, int count, Execution execution) {
    return isDense(sides, count)
        ? marking(rows, sides, count, execution)
        : sorting(rows, sides, count, execution);
  }

  /** About the most heap that it takes to make them. */
  public static long workingBytes(int[] sides, int count) {
    long codes = (long) Integer.BYTES * sides.length * count;
    return isDense(sides, count)
        ? codes + (long) BYTES_PER_MARKED_ROW * count + Grid.cellCount(sides) / 4
        : codes + (long) BYTES_PER_SORTED_ROW * count;
  }

  public int count() {
    return codes[0].length;
  }

  private static boolean isDense(int[] sides, int count) {
    return Grid.cellCount(sides) <= Math.min(MAX_CELLS, (long) CELLS_PER_ROW * count);
  }

  private static SortedTuples marking(int[][] rows, int[] sides, int count, Execution execution) {
    Grid grid = new Grid(sides);
    int[] cells = new int[count];
    grid.locate(rows, count, cells);
    execution.checkCancelled();
    grid.occupy(cells, count);
    execution.checkCancelled();
    int[] occupied = grid.rank(cells);
    execution.checkCancelled();
    return new SortedTuples(cells, grid.codes(occupied, 0, grid.size()));
  }

  private static SortedTuples sorting(int[][] rows, int[] sides, int count, Execution execution) {
    Slices slices = new Slices(execution);
    PackedOrder packed = new PackedOrder(count, slices);
    for (int column = sides.length - 1; column >= 0; column--) {
      packed.add(rows[column], sides[column]);
    }
    int[] order = packed.finish();
    boolean[] changes = new boolean[count];
    for (int[] column : rows) {
      execution.checkCancelled();
      slices.run(count, (slice, from, to) -> markChanges(column, order, from, to, changes));
    }
    Ranks ranks = Ranks.along(order, changes);
    Selection examples = new Selection(ranks.examples(), ranks.count());
    int[][] codes = new int[rows.length][];
    Parallel.run(execution, codes.length, i -> codes[i] = examples.pick(rows[i]));
    return new SortedTuples(ranks.ofRow(), codes);
  }

  private static void markChanges(int[] codes, int[] order, int from, int to, boolean[] changes) {
    int last = codes[order[Math.max(0, from - 1)]];
    for (int i = from; i < to; i++) {
      int code = codes[order[i]];
      changes[i] |= code != last;
      last = code;
    }
  }
}
