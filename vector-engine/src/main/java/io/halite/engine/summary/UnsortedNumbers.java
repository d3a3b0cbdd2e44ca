package io.halite.engine.summary;

import java.nio.LongBuffer;
import java.util.Arrays;

/** Finds the numbers that a sort would put at some positions, in linear time. */
final class UnsortedNumbers {
  private static final int FEW = 12;

  /** Past this many, the pivots have been poor and a sort takes over. */
  private static final int MAX_ROUNDS = 64;

  private final long[] values;

  /** The latest position asked for. Nothing after it is lower. */
  private int settled = -1;

  UnsortedNumbers(LongBuffer numbers) {
    values = new long[numbers.remaining()];
    numbers.get(values);
  }

  /** No position may be before one that was asked for earlier. */
  long at(long position) {
    if (position > settled) {
      settle(settled + 1, (int) position);
      settled = (int) position;
    }
    return values[settled];
  }

  private void settle(int start, int position) {
    int from = start;
    int to = values.length;
    for (int round = 0; to - from > FEW && round < MAX_ROUNDS; round++) {
      long pivot = position == from ? least(from, to) : pivot(from, to);
      int split = position == from ? from : moveLowerFirst(from, to, pivot);
      if (split == from) {
        // The pivot is the least, so its repeats can be set apart.
        split = pivot == Long.MAX_VALUE ? to : moveLowerFirst(from, to, pivot + 1);
        if (position < split) {
          return;
        }
      }
      if (position < split) {
        to = split;
      } else {
        from = split;
      }
    }
    Arrays.sort(values, from, to);
  }

  private long least(int from, int to) {
    long least = Long.MAX_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, values[i]);
    }
    return least;
  }

  private long pivot(int from, int to) {
    int step = (to - from) / 4;
    long a = values[from + step];
    long b = values[from + 2 * step];
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), values[from + 3 * step]));
  }

  /** Returns where those below the bound end. It has no branch for the values to decide. */
  private int moveLowerFirst(int from, int to, long bound) {
    long[] all = values;
    int split = from;
    for (int i = from; i < to; i++) {
      long value = all[i];
      all[i] = all[split];
      all[split] = value;
      long gap = value - bound;
      split += (int) ((gap ^ ((value ^ bound) & (gap ^ value))) >>> 63);
    }
    return split;
  }
}
