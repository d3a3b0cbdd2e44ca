package io.halite.engine.sort;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.hash.Grid;
import io.halite.engine.vector.Selection;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * The distinct tuples among rows of small codes, in order. The rows come in parts.
 *
 * @param ofRow for each part, its rows' tuples
 * @param codes each column's, by tuple
 */
public record SortedTuples(int[][] ofRow, int[][] codes) {
  /** A bit for each of this many combinations takes less room and time than sorting a row. */
  private static final int CELLS_PER_ROW = 64;

  private static final int MAX_CELLS = 1 << 30;
  private static final int BYTES_PER_MARKED_ROW = 12;
  private static final int BYTES_PER_SORTED_ROW = 32;

  /**
   * Each column's codes are below its side.
   *
   * @param parts gives a part's columns, and is asked once for each
   * @param sizes the parts' numbers of rows
   */
  public static SortedTuples of(
      IntFunction<int[][]> parts, int[] sizes, int[] sides, Execution execution) {
    int count = Arrays.stream(sizes).sum();
    if (isDense(sides, count)) {
      return marking(parts, sizes, sides, execution);
    }
    return sizes.length == 1
        ? sorting(parts.apply(0), sides, count, execution)
        : sorting(join(parts, sizes, sides.length, count), sides, count, execution).cut(sizes);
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

  private static SortedTuples marking(
      IntFunction<int[][]> parts, int[] sizes, int[] sides, Execution execution) {
    Grid grid = new Grid(sides);
    int[][] cells = new int[sizes.length][];
    for (int part = 0; part < sizes.length; part++) {
      cells[part] = new int[sizes[part]];
      grid.locate(parts.apply(part), sizes[part], cells[part]);
      execution.checkCancelled();
      grid.occupy(cells[part], sizes[part]);
    }
    execution.checkCancelled();
    int[] occupied = grid.rank(cells);
    execution.checkCancelled();
    return new SortedTuples(cells, grid.codes(occupied, 0, grid.size()));
  }

  private static int[][] join(IntFunction<int[][]> parts, int[] sizes, int width, int count) {
    int[][] rows = new int[width][count];
    for (int part = 0, done = 0; part < sizes.length; done += sizes[part++]) {
      int[][] columns = parts.apply(part);
      for (int column = 0; column < width; column++) {
        System.arraycopy(columns[column], 0, rows[column], done, sizes[part]);
      }
    }
    return rows;
  }

  /** From one part. */
  private SortedTuples cut(int[] sizes) {
    int[][] parts = new int[sizes.length][];
    for (int part = 0, done = 0; part < sizes.length; done += sizes[part++]) {
      parts[part] = Arrays.copyOfRange(ofRow[0], done, done + sizes[part]);
    }
    return new SortedTuples(parts, codes);
  }

  private static SortedTuples sorting(int[][] rows, int[] sides, int count, Execution execution) {
    Slices slices = new Slices(execution);
    PackedOrder packed = new PackedOrder(count, slices);
    for (int column = sides.length - 1; column >= 0; column--) {
      packed.add(rows[column], sides[column]);
    }
    if (packed.hasAllFields()) {
      return fromWords(packed.finishWords(), packed.positionBits(), sides, execution);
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
    return new SortedTuples(new int[][] {ranks.ofRow()}, codes);
  }

  private static void markChanges(int[] codes, int[] order, int from, int to, boolean[] changes) {
    int last = codes[order[Math.max(0, from - 1)]];
    for (int i = from; i < to; i++) {
      int code = codes[order[i]];
      changes[i] |= code != last;
      last = code;
    }
  }

  /** The sorted words hold the tuples, so no row is looked at again. */
  private static SortedTuples fromWords(
      long[] words, int positionBits, int[] sides, Execution execution) {
    execution.checkCancelled();
    int[] ofRow = new int[words.length];
    int count = keepDistinct(words, positionBits, ofRow);
    int[][] codes = new int[sides.length][];
    for (int column = sides.length - 1, shift = 0; column >= 0; column--) {
      int bits = PackedOrder.bitsOf(sides[column]);
      codes[column] = field(words, count, shift, bits);
      shift += bits;
    }
    return new SortedTuples(new int[][] {ofRow}, codes);
  }

  /** Moves each tuple to its rank, which it writes for its rows, and counts them. */
  private static int keepDistinct(long[] words, int positionBits, int[] ofRow) {
    long mask = (1L << positionBits) - 1;
    long last = -1;
    int rank = -1;
    for (int i = 0; i < words.length; i++) {
      long tuple = words[i] >>> positionBits;
      rank += (int) ((last - tuple) >>> (Long.SIZE - 1));
      ofRow[(int) (words[i] & mask)] = rank;
      words[rank] = tuple;
      last = tuple;
    }
    return rank + 1;
  }

  private static int[] field(long[] tuples, int count, int shift, int bits) {
    long mask = (1L << bits) - 1;
    int[] codes = new int[count];
    for (int i = 0; i < count; i++) {
      codes[i] = (int) (tuples[i] >>> shift & mask);
    }
    return codes;
  }
}
