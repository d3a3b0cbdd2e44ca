package io.halite.storage.parquet;

import static io.halite.storage.parquet.LittleEndian.getLong;

import io.halite.engine.vector.Selection;
import java.util.Arrays;

/** Decodes Parquet's mix of repeated and bit-packed runs: dictionary codes, levels and booleans. */
final class HybridDecoder {
  private static final int GROUP = 8;

  private final ByteInput input;
  private final int width;
  private final int mask;

  /** How many values one load is sure to hold, and the lowest bit of each. */
  private final int perWord;

  private final long lowestBits;

  /** The positions that the current run covers. */
  private int runStart;

  private int runEnd;

  /** Where the run's bits start, or -1 if it repeats one value. */
  private int packedAt = -1;

  private int repeated;

  HybridDecoder(ByteInput input, int width) {
    Malformed.unless(width <= Integer.SIZE, "a page's bit width is impossible");
    this.input = input;
    this.width = width;
    this.mask = (int) ((1L << width) - 1);
    perWord = (Long.SIZE - Byte.SIZE) / Math.max(1, width);
    lowestBits = ((1L << (perWord * width)) - 1) / Math.max(1, Integer.toUnsignedLong(mask));
  }

  /** Any number of zeros, as the levels that a page leaves out are. */
  static HybridDecoder zeros() {
    HybridDecoder zeros = new HybridDecoder(new ByteInput(new byte[0], 0, 0), 0);
    zeros.runEnd = Integer.MAX_VALUE;
    return zeros;
  }

  /**
   * Fills and returns an array with the values at {@code first} plus each selected row. Calls go
   * forwards through the page.
   */
  int[] read(int first, Selection selection, int[] values) {
    int count = selection.count();
    int[] rows = selection.rows();
    if (rows == null) {
      read(first, count, values, 0);
      return values;
    }
    for (int done = 0; done < count; ) {
      seek(first + rows[done]);
      done = pick(first, rows, done, count, values);
    }
    return values;
  }

  void read(int first, int count, int[] target, int offset) {
    for (int done = 0; done < count; ) {
      seek(first + done);
      int length = Math.min(count - done, runEnd - first - done);
      if (packedAt < 0) {
        Arrays.fill(target, offset + done, offset + done + length, repeated);
      } else {
        unpack(first + done - runStart, length, target, offset + done);
      }
      done += length;
    }
  }

  /** How many positions in the range have this value. Nothing is unpacked. */
  int count(int value, int from, int to) {
    int count = 0;
    for (int at = from; at < to; ) {
      seek(at);
      int length = Math.min(to, runEnd) - at;
      if (packedAt < 0) {
        count += repeated == value ? length : 0;
      } else {
        length = Math.min(length, perWord);
        count += Long.bitCount(matches(value, at - runStart, length));
      }
      at += length;
    }
    return count;
  }

  /**
   * The position of the zero that comes after {@code passed} others in the range; or else the
   * complement of how many zeros the range has.
   */
  int findZero(int from, int to, int passed) {
    int left = passed;
    for (int at = from; at < to; ) {
      seek(at);
      int length = Math.min(to, runEnd) - at;
      if (packedAt >= 0) {
        length = Math.min(length, perWord);
        long zeros = matches(0, at - runStart, length);
        if (Long.bitCount(zeros) > left) {
          for (; left > 0; left--) {
            zeros &= zeros - 1;
          }
          return at + Long.numberOfTrailingZeros(zeros) / width;
        }
        left -= Long.bitCount(zeros);
      } else if (repeated == 0) {
        if (length > left) {
          return at + left;
        }
        left -= length;
      }
      at += length;
    }
    return ~(passed - left);
  }

  /** Of some packed values within one word, the highest bit of each that equals this one. */
  private long matches(int value, int index, int count) {
    long highest = lowestBits << (width - 1);
    long others = highest - lowestBits;
    long differences = word(index) ^ (lowestBits * value);
    long different = ((differences & others) + others) | differences;
    return ~different & highest & ((1L << (count * width)) - 1);
  }

  private void seek(int position) {
    while (position >= runEnd) {
      long header = input.readVarint();
      long length = header >>> 1;
      Malformed.unless(length <= Integer.MAX_VALUE, "a run's length is impossible");
      if ((header & 1) == 0) {
        packedAt = -1;
        repeated = LittleEndian.getInt(input.array, input.skip((width + 7) / Byte.SIZE)) & mask;
      } else {
        // Some writers leave out the padding of the last run.
        int bytes = (int) Math.min(length * width, input.remaining());
        length = width == 0 ? length * GROUP : (long) bytes * Byte.SIZE / width;
        packedAt = input.skip(bytes);
      }
      runStart = runEnd;
      runEnd = (int) Math.min(Integer.MAX_VALUE, runStart + length);
    }
  }

  /** Reads the selected rows within this run, and returns the first that is beyond it. */
  private int pick(int first, int[] rows, int from, int count, int[] values) {
    int limit = runEnd - first;
    int i = from;
    if (packedAt < 0) {
      for (; i < count && rows[i] < limit; i++) {
        values[i] = repeated;
      }
    } else {
      int base = first - runStart;
      for (; i < count && rows[i] < limit; i++) {
        values[i] = packed(base + rows[i]);
      }
    }
    return i;
  }

  private int packed(int index) {
    return (int) word(index) & mask;
  }

  private long word(int index) {
    long bit = (long) index * width;
    return getLong(input.array, packedAt + (int) (bit >>> 3)) >>> (bit & 7);
  }

  private void unpack(int from, int count, int[] values, int offset) {
    int done = 0;
    for (; done < count && (from + done) % GROUP != 0; done++) {
      values[offset + done] = packed(from + done);
    }
    if (width <= Short.SIZE) {
      int groups = (count - done) / GROUP;
      unpackGroups(packedAt + (from + done) / GROUP * width, groups, values, offset + done);
      done += groups * GROUP;
    }
    for (; done < count; done++) {
      values[offset + done] = packed(from + done);
    }
  }

  /** Four values of up to 16 bits fit in one load, even when they start half-way into a byte. */
  private void unpackGroups(int start, int groups, int[] values, int offset) {
    byte[] bytes = input.array;
    int bits = width;
    int ones = mask;
    int half = bits / 2;
    int halfShift = bits % 2 * 4;
    int at = start;
    for (int i = offset; i < offset + groups * GROUP; i += GROUP, at += bits) {
      long low = getLong(bytes, at);
      long high = getLong(bytes, at + half) >>> halfShift;
      values[i] = (int) low & ones;
      values[i + 1] = (int) (low >>> bits) & ones;
      values[i + 2] = (int) (low >>> (2 * bits)) & ones;
      values[i + 3] = (int) (low >>> (3 * bits)) & ones;
      values[i + 4] = (int) high & ones;
      values[i + 5] = (int) (high >>> bits) & ones;
      values[i + 6] = (int) (high >>> (2 * bits)) & ones;
      values[i + 7] = (int) (high >>> (3 * bits)) & ones;
    }
  }
}
