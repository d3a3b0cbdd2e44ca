package io.halite.storage.parquet;

import java.util.Arrays;

/** DELTA_BINARY_PACKED: the differences between neighbours, in as few bits as a block needs. */
final class DeltaEncoding {
  private static final int MINIBLOCK = 32;
  private static final int MINIBLOCKS = 4;
  private static final int BLOCK = MINIBLOCK * MINIBLOCKS;

  private DeltaEncoding() {}

  /** Leaves the input after the last of its values. For 32-bit values only the low bits count. */
  static long[] decode(ByteInput input, int expected) {
    long blockSize = input.readVarint();
    long miniblocks = input.readVarint();
    long count = input.readVarint();
    long value = input.readZigZag();
    Malformed.unless(
        miniblocks > 0 && blockSize >= miniblocks && blockSize <= Integer.MAX_VALUE,
        "a page's block size is impossible");
    Malformed.unless(count == expected, "a page's levels do not match its values");
    int perMiniblock = (int) (blockSize / miniblocks);
    long[] values = new long[(int) count];
    Arrays.fill(values, 0, Math.min(1, values.length), value);
    int done = 1;
    while (done < count) {
      long least = input.readZigZag();
      ByteInput widths = input.slice((int) miniblocks);
      while (widths.remaining() > 0 && done < count) {
        int width = widths.readByte();
        Malformed.unless(width <= Long.SIZE, "a page's bit width is impossible");
        int length = Math.min(perMiniblock, values.length - done);
        int start = input.skip(((long) length * width + 7) / Byte.SIZE);
        long padding = start + (long) perMiniblock * width / Byte.SIZE - input.position();
        input.skip(Math.min(padding, input.remaining()));
        for (int i = 0; i < length; i++) {
          value += least + unpack(input.array, start, i, width);
          values[done + i] = value;
        }
        done += length;
      }
    }
    return values;
  }

  private static long unpack(byte[] bytes, int start, int index, int width) {
    long bit = (long) index * width;
    int offset = start + (int) (bit >>> 3);
    int shift = (int) bit & 7;
    long word = LittleEndian.getLong(bytes, offset) >>> shift;
    if (width + shift > Long.SIZE) {
      word |= (long) bytes[offset + Long.BYTES] << (Long.SIZE - shift);
    }
    return width == Long.SIZE ? word : word & ((1L << width) - 1);
  }

  /** Encodes at least one 64-bit value. */
  static void encode(long[] values, int count, ByteOutput output) {
    output.writeVarint(BLOCK);
    output.writeVarint(MINIBLOCKS);
    output.writeVarint(count);
    output.writeZigZag(count == 0 ? 0 : values[0]);
    long[] deltas = new long[BLOCK];
    for (int start = 1; start < count; start += BLOCK) {
      int length = Math.min(BLOCK, count - start);
      long least = Long.MAX_VALUE;
      for (int i = 0; i < length; i++) {
        deltas[i] = values[start + i] - values[start + i - 1];
        least = Math.min(least, deltas[i]);
      }
      Arrays.fill(deltas, length, BLOCK, least);
      output.writeZigZag(least);
      int widths = output.extend(MINIBLOCKS);
      for (int miniblock = 0; miniblock < MINIBLOCKS; miniblock++) {
        int from = miniblock * MINIBLOCK;
        long bits = 0;
        for (int i = from; i < from + MINIBLOCK; i++) {
          deltas[i] -= least;
          bits |= deltas[i];
        }
        int width = Long.SIZE - Long.numberOfLeadingZeros(bits);
        output.array()[widths + miniblock] = (byte) width;
        output.writePacked(deltas, from, MINIBLOCK, width);
      }
    }
  }
}
