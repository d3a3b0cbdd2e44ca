package io.halite.storage.parquet;

import static io.halite.storage.parquet.LittleEndian.getLong;
import static io.halite.storage.parquet.LittleEndian.putLong;

/**
 * Decompresses Snappy, for pages of whole numbers. A key that repeats in neighbouring rows is a
 * copy that overlaps itself, which the native decoder takes in small steps, and this in a few
 * stores. Both arrays are padded.
 */
final class SnappyRuns {
  private static final int LONGEST_UNPREFIXED = 60;

  /** By period, the factor that repeats so many bytes throughout a long. */
  private static final long[] REPEATERS = {
    0,
    0x0101_0101_0101_0101L,
    0x0001_0001_0001_0001L,
    0x0001_0000_0100_0001L,
    1L << 32 | 1,
    1L << 40 | 1,
    1L << 48 | 1,
    1L << 56 | 1
  };

  /** By period, its largest multiple within a long. */
  private static final int[] STEPS = {0, 8, 8, 6, 8, 5, 6, 7};

  private SnappyRuns() {}

  /** Returns whether the input was well formed, and of exactly this size. */
  static boolean decompress(ByteInput input, byte[] target, int size) {
    return input.readVarint() == size
        && expand(input.array, input.position(), input.end, target, size);
  }

  private static boolean expand(byte[] source, int start, int end, byte[] target, int size) {
    int in = start;
    int out = 0;
    while (in < end) {
      long word = getLong(source, in++);
      int tag = (int) word & 0xFF;
      int kind = tag & 3;
      int length = (tag >> 2) + 1;
      if (kind != 0) {
        // The first kind of copy keeps three bits of its distance in the tag.
        int isFirstKind = (kind - 2) >> 31;
        int width = 1 << (kind - 1);
        int distance = (int) lowBytes(word >>> Byte.SIZE, width) | (isFirstKind & (tag >> 5 << 8));
        length = (isFirstKind & ((tag >> 2 & 7) + 4)) | (~isFirstKind & length);
        if (distance <= 0 || distance > out || length > size - out) {
          return false;
        }
        repeat(target, out, distance, length);
        in += width;
      } else if (length < Long.BYTES && length <= size - out) {
        putLong(target, out, word >>> Byte.SIZE);
        in += length;
      } else {
        int width = Math.max(0, length - LONGEST_UNPREFIXED);
        long stated = width == 0 ? length : lowBytes(word >>> Byte.SIZE, width) + 1;
        in += width;
        if (stated > Math.min(size - out, end - in)) {
          return false;
        }
        length = (int) stated;
        System.arraycopy(source, in, target, out, length);
        in += length;
      }
      out += length;
    }
    return in == end && out == size;
  }

  /** Writes up to 31 bytes too many. */
  private static void repeat(byte[] bytes, int out, int distance, int length) {
    int from = out - distance;
    if (distance >= Long.BYTES) {
      putLong(bytes, out, getLong(bytes, from));
      for (int i = Long.BYTES; i < length; i += Long.BYTES) {
        putLong(bytes, out + i, getLong(bytes, from + i));
      }
      return;
    }
    long pattern = lowBytes(getLong(bytes, from), distance) * REPEATERS[distance];
    int step = STEPS[distance];
    putLong(bytes, out, pattern);
    putLong(bytes, out + step, pattern);
    putLong(bytes, out + 2 * step, pattern);
    putLong(bytes, out + 3 * step, pattern);
    for (int i = 4 * step; i < length; i += step) {
      putLong(bytes, out + i, pattern);
    }
  }

  private static long lowBytes(long word, int count) {
    return word & ((1L << (Byte.SIZE * count)) - 1);
  }
}
