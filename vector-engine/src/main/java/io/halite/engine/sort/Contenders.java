package io.halite.engine.sort;

import io.halite.engine.vector.LongVector;
import java.util.Arrays;

/** Finds the rows that could be among the first few of an order, by its first key alone. */
final class Contenders {
  /** Room at first for the rows that are among the best when they come. */
  private static final int ROWS_PER_PLACE = 4;

  private Contenders() {}

  /**
   * In their own order, the rows that are no worse than the one at the limit, which is not zero.
   */
  static int[] of(LongVector codes, SortKey key, int limit) {

    long flip = key.descending() ? -1 : 0;
    long nullRank = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    long[] values = codes.values();
    boolean[] nulls = codes.nulls();
    // The best so far, as a heap with the worst of them on top.
    long[] best = new long[limit];
    Arrays.fill(best, Long.MAX_VALUE);
    int[] rows = new int[Math.min(codes.size(), ROWS_PER_PLACE * limit)];
    int count = 0;
    for (int row = 0; row < codes.size(); row++) {
      long rank = nulls != null && nulls[row] ? nullRank : values[row] ^ flip;
      if (rank <= best[0]) {
        if (count == rows.length) {
          rows = Arrays.copyOf(rows, (int) Math.min(codes.size(), 2L * count));
        }
        rows[count++] = row;
        replaceTop(best, rank);
      }
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += (nulls != null && nulls[row] ? nullRank : values[row] ^ flip) <= best[0] ? 1 : 0;
    }
    return Arrays.copyOf(rows, kept);
  }

  private static void replaceTop(long[] heap, long value) {
    int place = 0;
    for (int child = 1; child < heap.length; child = 2 * place + 1) {
      child += child + 1 < heap.length && heap[child + 1] > heap[child] ? 1 : 0;
      if (heap[child] <= value) {
        break;
      }
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = value;
  }
}
