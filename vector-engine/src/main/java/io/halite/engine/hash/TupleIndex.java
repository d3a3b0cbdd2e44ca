package io.halite.engine.hash;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers distinct tuples of small codes, packed into a long with as many bits each as they need.
 * Tuples too wide for one long go through stages, each packing the number from the stage before
 * with the next few codes.
 */
public final class TupleIndex {
  private static final int KEY_BITS = 62;
  private static final int ID_BITS = 31;
  private static final int SPARE_BITS = 5;

  /** The columns {@code from} up to {@code to}, in the low {@code bits} of the index's keys. */
  private record Stage(int from, int to, int bits, LongIndex index) {}

  private final int slotsPerRow;
  private final int[] widths;
  private final int[] shifts;
  private final List<Stage> stages = new ArrayList<>();
  private long[] packed = {};
  private long rows;

  public TupleIndex(int columns, int slotsPerRow) {
    this.slotsPerRow = slotsPerRow;
    widths = new int[columns];
    shifts = new int[columns];
  }

  public int size() {
    return stages.isEmpty() ? 0 : stages.get(stages.size() - 1).index.size();
  }

  /** How many rows have been added. */
  long rowCount() {
    return rows;
  }

  /** Whether the tuples are too wide for one long. */
  boolean hasStages() {
    return stages.size() > 1;
  }

  /** Forgets the tuples, and keeps the room that they took. */
  void clear() {
    for (Stage stage : stages) {
      stage.index.clear();
    }
  }

  public long bytes() {
    long bytes = 0;
    for (Stage stage : stages) {
      bytes += stage.index.bytes();
    }
    return bytes;
  }

  /** Writes each row's number to {@code ids}. A column's codes are below its cardinality. */
  public void add(int[][] codes, int[] cardinalities, int count, int[] ids) {
    boolean fits = !stages.isEmpty();
    for (int column = 0; column < widths.length; column++) {
      fits &= cardinalities[column] <= 1L << widths[column];
    }
    if (!fits) {
      widen(cardinalities);
    }
    if (packed.length < count) {
      packed = new long[count];
    }
    rows += count;
    insert(codes, count, packed, ids);
  }

  /**
   * Writes each row's number to {@code ids}: -1 if it is unknown, or if any of its codes is -1.
   * Threads may call this at once.
   */
  public void find(int[][] codes, int count, int[] ids) {
    if (stages.isEmpty()) {
      Arrays.fill(ids, 0, count, -1);
    }
    long[] keys = new long[count];
    for (Stage stage : stages) {
      // A -1 sets the sign bit, which no stored key has.
      pack(stage, codes, ids, count, keys);
      stage.index.find(keys, count, ids);
    }
  }

  /** Each column's codes for the tuples numbered {@code from} up to {@code to}. */
  public int[][] codes(int from, int to) {
    int count = to - from;
    int[][] codes = new int[widths.length][count];
    long[] keys = new long[count];
    for (int s = stages.size() - 1; s >= 0; s--) {
      Stage stage = stages.get(s);
      long[] stored = stage.index.keys();
      if (s == stages.size() - 1) {
        System.arraycopy(stored, from, keys, 0, count);
      } else {
        int laterBits = stages.get(s + 1).bits;
        for (int i = 0; i < count; i++) {
          keys[i] = stored[(int) (keys[i] >>> laterBits)];
        }
      }
      for (int column = stage.from; column < stage.to; column++) {
        int[] unpacked = codes[column];
        int shift = shifts[column];
        long mask = (1L << widths[column]) - 1;
        for (int i = 0; i < count; i++) {
          unpacked[i] = (int) ((keys[i] >>> shift) & mask);
        }
      }
    }
    return codes;
  }

  private void insert(int[][] codes, int count, long[] keys, int[] ids) {
    for (Stage stage : stages) {
      pack(stage, codes, ids, count, keys);
      stage.index.add(keys, count, ids);
    }
  }

  private void pack(Stage stage, int[][] codes, int[] earlier, int count, long[] keys) {
    int column = stage.from;
    int[] top = column == 0 ? codes[column++] : earlier;
    int topShift = stage.from == 0 ? shifts[0] : stage.bits;
    for (int i = 0; i < count; i++) {
      keys[i] = (long) top[i] << topShift;
    }
    for (; column < stage.to; column++) {
      int[] next = codes[column];
      int shift = shifts[column];
      for (int i = 0; i < count; i++) {
        keys[i] |= (long) next[i] << shift;
      }
    }
  }

  /** Packs the tuples anew. They go back in order, so they keep their numbers. */
  private void widen(int[] cardinalities) {
    int size = size();
    int[][] codes = codes(0, size);
    chooseWidths(cardinalities, size);
    stages.clear();
    int to = 0;
    while (to < widths.length) {
      int from = to;
      int room = from == 0 ? KEY_BITS : KEY_BITS - ID_BITS;
      int bits = 0;
      while (to < widths.length && bits + widths[to] <= room) {
        bits += widths[to++];
      }
      int shift = bits;
      for (int column = from; column < to; column++) {
        shift -= widths[column];
        shifts[column] = shift;
      }
      long domain = from == 0 ? 1L << bits : 0;
      stages.add(new Stage(from, to, bits, new LongIndex(slotsPerRow, domain, rows)));
    }
    stages.get(stages.size() - 1).index.expect(size);
    insert(codes, size, new long[size], new int[size]);
  }

  /** Once the tuples are too sparse for an array, a column that grows gets room to grow further. */
  private void chooseWidths(int[] cardinalities, int size) {
    boolean[] grew = new boolean[widths.length];
    int total = 0;
    for (int column = 0; column < widths.length; column++) {
      int needed = 32 - Integer.numberOfLeadingZeros(Math.max(1, cardinalities[column]) - 1);
      grew[column] = needed > widths[column];
      widths[column] = Math.max(widths[column], needed);
      total += widths[column];
    }
    boolean hashed = size > 0 && total > Integer.numberOfTrailingZeros(LongIndex.LARGE_ARRAY);
    for (int column = 0; hashed && column < widths.length; column++) {
      if (grew[column]
          && total + SPARE_BITS <= KEY_BITS
          && widths[column] + SPARE_BITS <= ID_BITS) {
        widths[column] += SPARE_BITS;
        total += SPARE_BITS;
      }
    }
  }
}
