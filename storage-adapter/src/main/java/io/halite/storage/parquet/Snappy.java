package io.halite.storage.parquet;

import static io.halite.storage.parquet.LittleEndian.getInt;
import static io.halite.storage.parquet.LittleEndian.getLong;
import static io.halite.storage.parquet.LittleEndian.putLong;

/**
 * Decompresses Snappy between padded arrays. A page of numbers compresses into very short literals
 * and copies, on which the libraries spend their time mispredicting branches. This moves a fixed
 * number of bytes into the padding instead of looping over each element's length.
 */
final class Snappy {
  private static final int LITERAL = 0;
  private static final int FAR_COPY = 3;
  private static final int LONGEST_IN_TAG = 60;

  /** For the tag of a one- or two-byte copy: its length, and above that its offset's high bits. */
  private static final int[] COPIES = new int[256];

  /** For a period below eight bytes: what to multiply one period by, to fill a long with it. */
  private static final long[] REPEATERS = new long[Long.BYTES];

  /** For such a period: the most bytes of a long that are whole periods. */
  private static final int[] STRIDES = new int[Long.BYTES];

  static {
    for (int tag = 0; tag < COPIES.length; tag++) {
      COPIES[tag] = (tag & 3) == 1 ? (tag >>> 5) << 8 | (4 + (tag >>> 2 & 7)) : 1 + (tag >>> 2);
    }
    for (int period = 1; period < Long.BYTES; period++) {
      STRIDES[period] = Long.BYTES - Long.BYTES % period;
      for (int start = 0; start < Long.BYTES; start += period) {
        REPEATERS[period] |= 1L << (start * Byte.SIZE);
      }
    }
  }

  private Snappy() {}

  /** Returns how many bytes it produced, or -1 if the input is not Snappy of this size. */
  static int decompress(ByteInput input, byte[] target, int size) {
    if (input.readVarint() != size) {
      return -1;
    }
    byte[] source = input.array;
    int end = input.end;
    int in = input.position();
    int out = 0;
    while (in < end && out < size) {
      long word = getLong(source, in);
      int tag = (int) word & 0xFF;
      int kind = tag & 3;
      if (kind == LITERAL) {
        int length = (tag >>> 2) + 1;
        in++;
        if (length <= 2 * Long.BYTES) {
          putLong(target, out, getLong(source, in));
          putLong(target, out + Long.BYTES, getLong(source, in + Long.BYTES));
        } else {
          if (length > LONGEST_IN_TAG) {
            int bytes = length - LONGEST_IN_TAG;
            length = (int) ((word >>> Byte.SIZE) & ~(-1L << (bytes * Byte.SIZE))) + 1;
            in += bytes;
          }
          System.arraycopy(source, in, target, out, length);
        }
        in += length;
        out += length;
        continue;
      }
      int copy = COPIES[tag];
      int length = copy & 0xFF;
      int offset = (copy - length) | ((int) (word >>> Byte.SIZE) & ~(-1 << (kind * Byte.SIZE)));
      if (kind == FAR_COPY) {
        offset = getInt(source, in++ + 1);
      }
      in += kind + 1;
      if (offset <= 0) {
        return -1;
      }
      if (offset < Long.BYTES) {
        repeat(target, out, offset, length);
      } else {
        putLong(target, out, getLong(target, out - offset));
        putLong(target, out + Long.BYTES, getLong(target, out - offset + Long.BYTES));
        for (int done = 2 * Long.BYTES; done < length; done += Long.BYTES) {
          putLong(target, out + done, getLong(target, out - offset + done));
        }
      }
      out += length;
    }
    return in == end ? out : -1;
  }

  /** A copy that overlaps itself repeats its first bytes. */
  private static void repeat(byte[] target, int out, int period, int length) {
    long once = getLong(target, out - period) & ~(-1L << (period * Byte.SIZE));
    long pattern = once * REPEATERS[period];
    int stride = STRIDES[period];
    int done = 0;
    do {
      putLong(target, out + done, pattern);
      putLong(target, out + done + stride, pattern);
      putLong(target, out + done + 2 * stride, pattern);
      putLong(target, out + done + 3 * stride, pattern);
      done += 4 * stride;
    } while (done < length);
  }
}
