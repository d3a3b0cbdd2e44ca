package io.halite.engine.sort;

import io.halite.engine.vector.Selection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stable order of rows by bit fields, given from the least significant. The fields fill a long
 * above the row's position; whenever that is full, the rows are sorted by it.
 */
final class PackedOrder {
  private static final int RADIX_THRESHOLD = 192;
  private static final int MAX_DIGIT_BITS = 11;

  private final int size;
  private final int positionBits;
  private final int room;
  private final long[] words;
  private int[] order;
  private int used;

  PackedOrder(int size) {
    this.size = size;
    positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(size);
    room = Long.SIZE - 1 - positionBits;
    words = new long[size];
    order = Selection.range(0, size);
  }

  /** Adds each row's unsigned field of this many bits: that at its code, if there are codes. */
  void add(long[] fields, int @Nullable [] codes, int bits) {
    int done = 0;
    while (done < bits) {
      int taken = Math.min(bits - done, room - used);
      long mask = (1L << taken) - 1;
      int shift = used;
      for (int row = 0; row < size; row++) {
        words[row] |= ((fields[codes == null ? row : codes[row]] >>> done) & mask) << shift;
      }
      done += taken;
      used += taken;
      if (used == room) {
        sort();
        Arrays.fill(words, 0);
      }
    }
  }

  int[] finish() {
    if (used > 0) {
      sort();
    }
    return order;
  }

  private void sort() {
    long[] packed = new long[size];
    long descents = 0;
    long previous = 0;
    for (int i = 0; i < size; i++) {
      long word = words[order[i]] << positionBits | i;
      packed[i] = word;
      descents |= word - previous;
      previous = word;
    }
    if (descents < 0) {
      if (size < RADIX_THRESHOLD) {
        Arrays.sort(packed);
      } else {
        packed = radixSort(packed);
      }
      int[] sorted = new int[size];
      long mask = (1L << positionBits) - 1;
      for (int i = 0; i < size; i++) {
        sorted[i] = order[(int) (packed[i] & mask)];
      }
      order = sorted;
    }
    used = 0;
  }

  private long[] radixSort(long[] packed) {
    int widest = Math.min(MAX_DIGIT_BITS, positionBits);
    int passes = (used + widest - 1) / widest;
    int digitBits = (used + passes - 1) / passes;
    int mask = (1 << digitBits) - 1;
    long[] from = packed;
    long[] to = new long[size];
    for (int pass = 0; pass < passes; pass++) {
      int shift = positionBits + pass * digitBits;
      int[] starts = new int[mask + 1];
      for (long word : from) {
        starts[(int) (word >>> shift) & mask]++;
      }
      int start = 0;
      for (int digit = 0; digit <= mask; digit++) {
        int count = starts[digit];
        starts[digit] = start;
        start += count;
      }
      for (long word : from) {
        to[starts[(int) (word >>> shift) & mask]++] = word;
      }
      long[] spare = from;
      from = to;
      to = spare;
    }
    return from;
  }
}
