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
  private static final int MAX_DIGIT_BITS = 12;

  private final int size;
  private final Slices slices;
  private final int positionBits;
  private final int room;
  private final long[] words;

  /** Absent while the rows are as they came. */
  private int @Nullable [] order;

  private int used;
  private boolean overflowed;

  PackedOrder(int size, Slices slices) {
    this.size = size;
    this.slices = slices;
    positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(size);
    room = Long.SIZE - 1 - positionBits;
    words = new long[size];
  }

  /** The size of a field for codes below the count. */
  static int bitsOf(int count) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, count) - 1);
  }

  /** Adds each row's code, which is below the count. */
  void add(int[] codes, int count) {
    int bits = bitsOf(count);
    if (used + bits > room) {
      startAgain();
    }
    long[] target = words;
    int shift = positionBits + used;
    slices.run(
        size,
        (slice, from, to) -> {
          for (int row = from; row < to; row++) {
            target[row] |= (long) codes[row] << shift;
          }
        });
    used += bits;
  }

  /** Adds each row's unsigned field of this many bits. */
  void add(long[] fields, int bits) {
    int done = 0;
    while (done < bits) {
      if (used == room) {
        startAgain();
      }
      int taken = Math.min(bits - done, room - used);
      long mask = (1L << taken) - 1;
      long[] target = words;
      int shift = positionBits + used;
      int skipped = done;
      slices.run(
          size,
          (slice, from, to) -> {
            for (int row = from; row < to; row++) {
              target[row] |= ((fields[row] >>> skipped) & mask) << shift;
            }
          });
      done += taken;
      used += taken;
    }
  }

  int[] finish() {
    if (used > 0) {
      sort();
    }
    return order == null ? Selection.range(0, size) : order;
  }

  /** Whether one word has held all of a row's fields. */
  boolean hasAllFields() {
    return !overflowed;
  }

  int positionBits() {
    return positionBits;
  }

  /** In place of {@link #finish}, if it has all the fields: the rows' words, ascending. */
  long[] finishWords() {
    long[] packed = pack();
    return ascends(packed) ? packed : sorted(packed);
  }

  private void startAgain() {
    overflowed = true;
    sort();
    Arrays.fill(words, 0);
  }

  private long[] pack() {
    int[] before = order;
    long[] fields = words;
    long[] packed = before == null ? fields : new long[size];
    slices.run(
        size,
        (slice, from, to) -> {
          for (int i = from; i < to; i++) {
            packed[i] = fields[before == null ? i : before[i]] | i;
          }
        });
    return packed;
  }

  private void sort() {
    int[] before = order;
    long[] packed = pack();
    if (!ascends(packed)) {
      long[] sorted = sorted(packed);
      int[] after = new int[size];
      long mask = (1L << positionBits) - 1;
      slices.run(
          size,
          (slice, from, to) -> {
            for (int i = from; i < to; i++) {
              int position = (int) (sorted[i] & mask);
              after[i] = before == null ? position : before[position];
            }
          });
      order = after;
    }
    used = 0;
  }

  private static boolean ascends(long[] packed) {
    for (int i = 1; i < packed.length; i++) {
      if (packed[i] < packed[i - 1]) {
        return false;
      }
    }
    return true;
  }

  private long[] sorted(long[] packed) {
    if (size >= RADIX_THRESHOLD) {
      return radixSort(packed);
    }
    Arrays.sort(packed);
    return packed;
  }

  private long[] radixSort(long[] packed) {
    int widest = Math.min(MAX_DIGIT_BITS, positionBits);
    int passes = (used + widest - 1) / widest;
    int digitBits = (used + passes - 1) / passes;
    long[] source = packed;
    long[] target = new long[size];
    for (int pass = 0; pass < passes; pass++) {
      sortByDigit(source, target, positionBits + pass * digitBits, (1 << digitBits) - 1);
      long[] spare = source;
      source = target;
      target = spare;
    }
    return source;
  }

  /** Of the words with one digit, each slice's follow those of the slices before it. */
  private void sortByDigit(long[] source, long[] target, int shift, int mask) {
    int[][] starts = new int[slices.count(size)][mask + 1];
    slices.run(
        size,
        (slice, from, to) -> {
          int[] counts = starts[slice];
          for (int i = from; i < to; i++) {
            counts[(int) (source[i] >>> shift) & mask]++;
          }
        });
    int start = 0;
    for (int digit = 0; digit <= mask; digit++) {
      for (int[] own : starts) {
        int count = own[digit];
        own[digit] = start;
        start += count;
      }
    }
    slices.run(
        size,
        (slice, from, to) -> {
          int[] next = starts[slice];
          for (int i = from; i < to; i++) {
            long word = source[i];
            target[next[(int) (word >>> shift) & mask]++] = word;
          }
        });
  }
}
