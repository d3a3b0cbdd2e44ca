package io.halite.storage.parquet;

import static io.halite.storage.parquet.LittleEndian.getLong;

import com.google.common.base.Verify;
import io.halite.engine.vector.Selection;

/**
 * Decodes DELTA_BINARY_PACKED going forwards, so that a large page is never held whole, nor read
 * past its last wanted value. For 32-bit values only the low bits count.
 */
final class DeltaDecoder {
  /** One load is sure to hold this many bits, wherever in a byte they start. */
  private static final int LOADED_BITS = Long.SIZE - Byte.SIZE;

  private static final int STEP = 512;

  private final ByteInput input;
  private final int count;
  private final int miniblocks;
  private final int perMiniblock;
  private long[] passed = {};

  /** How many values have been read, and the last of them. */
  private int position;

  private long value;

  /** The block's least difference, and where its miniblocks' unread widths are. */
  private long least;

  private int nextWidth;
  private int widthsEnd;

  /** The miniblock's width, where its bits start, and the positions that it covers. */
  private int width;

  private int packedAt;
  private int runStart;
  private int runEnd;

  DeltaDecoder(ByteInput input, int count) {
    this.input = input;
    this.count = count;
    long blockSize = input.readVarint();
    long parts = input.readVarint();
    long stored = input.readVarint();
    value = input.readZigZag();
    Malformed.unless(
        parts > 0 && blockSize >= parts && blockSize <= Integer.MAX_VALUE,
        "a page's block size is impossible");
    Malformed.unless(stored == count, "a page's levels do not match its values");
    miniblocks = (int) parts;
    perMiniblock = (int) (blockSize / parts);
    // The header's value stands as a miniblock of one difference of zero.
    runEnd = 1;
  }

  /** Leaves the input after the last of its values. */
  static long[] decode(ByteInput input, int count) {
    return new DeltaDecoder(input, count).read(0, Selection.all(count));
  }

  /** The values at {@code first} plus each selected row. */
  long[] read(int first, Selection selection) {
    long[] values = new long[selection.count()];
    int[] rows = selection.rows();
    if (values.length == 0) {
      return values;
    }
    Verify.verify(first + selection.row(0) >= position);
    if (rows == null) {
      while (position < first) {
        pass(first);
      }
      next(values, values.length);
      return values;
    }
    for (int done = 0; done < values.length; ) {
      int base = position - first;
      int end = base + pass(first + rows[values.length - 1] + 1);
      for (; done < values.length && rows[done] < end; done++) {
        values[done] = passed[rows[done] - base];
      }
    }
    return values;
  }

  /** Reads some values before {@code limit} into {@link #passed}, and counts them. */
  private int pass(int limit) {
    if (passed.length == 0) {
      passed = new long[STEP];
    }
    int length = Math.min(STEP, limit - position);
    next(passed, length);
    return length;
  }

  private void next(long[] target, int length) {
    for (int done = 0; done < length; ) {
      if (position == runEnd) {
        openMiniblock();
      }
      int to = done + Math.min(length - done, runEnd - position);
      long bit = (long) (position - runStart) * width;
      if (width <= LOADED_BITS && perMiniblock <= Integer.MAX_VALUE / Long.SIZE) {
        addNarrow((int) bit, target, done, to);
      } else {
        addWide(bit, target, done, to);
      }
      position += to - done;
      done = to;
    }
  }

  private void openMiniblock() {
    Malformed.unless(position < count, "a page ends before its values do");
    if (nextWidth == widthsEnd) {
      least = input.readZigZag();
      nextWidth = input.skip(miniblocks);
      widthsEnd = input.position();
    }
    width = input.array[nextWidth++] & 0xFF;
    Malformed.unless(width <= Long.SIZE, "a page's bit width is impossible");
    int length = Math.min(perMiniblock, count - position);
    packedAt = input.skip(((long) length * width + 7) / Byte.SIZE);
    if (length < perMiniblock) {
      long padding = packedAt + (long) perMiniblock * width / Byte.SIZE - input.position();
      input.skip(Math.min(padding, input.remaining()));
    }
    runStart = position;
    runEnd = position + length;
  }

  private void addNarrow(int firstBit, long[] target, int from, int to) {
    byte[] bytes = input.array;
    int start = packedAt;
    int bits = width;
    long mask = (1L << bits) - 1;
    long step = least;
    long sum = value;
    for (int i = from, bit = firstBit; i < to; i++, bit += bits) {
      sum += step + ((getLong(bytes, start + (bit >>> 3)) >>> (bit & 7)) & mask);
      target[i] = sum;
    }
    value = sum;
  }

  private void addWide(long firstBit, long[] target, int from, int to) {
    for (int i = from; i < to; i++) {
      long bit = firstBit + (long) (i - from) * width;
      int offset = packedAt + (int) (bit >>> 3);
      int shift = (int) bit & 7;
      long word = getLong(input.array, offset) >>> shift;
      if (width + shift > Long.SIZE) {
        word |= (long) input.array[offset + Long.BYTES] << (Long.SIZE - shift);
      }
      value += least + (width == Long.SIZE ? word : word & ((1L << width) - 1));
      target[i] = value;
    }
  }
}
