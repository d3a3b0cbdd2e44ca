package io.halite.storage.parquet;

import java.util.Arrays;

/** Encodes small integers as Parquet's mix of repeated and bit-packed runs. */
final class HybridEncoder {
  private static final int GROUP = 8;

  /** A shorter repeat saves too little to pay for the headers and the reader's branches. */
  private static final int MIN_REPEAT = 16;

  private static final int MAX_PACKED = 512;

  private HybridEncoder() {}

  /** The bits that numbers up to this one need. */
  static int width(int highest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(highest);
  }

  static void encode(int[] values, int count, int width, ByteOutput output) {
    long[] scratch = new long[MAX_PACKED];
    int pending = 0;
    int position = 0;
    // Packed runs hold whole groups, so a repeat can start only at a group's edge.
    while (position < count) {
      int end = position + 1;
      while (end < count && values[end] == values[position]) {
        end++;
      }
      if (end - position >= MIN_REPEAT) {
        pack(values, pending, position, width, scratch, output);
        repeat(values[position], end - position, width, output);
        position = end;
        pending = end;
      } else {
        position += GROUP;
      }
    }
    pack(values, pending, count, width, scratch, output);
  }

  static void repeat(int value, int count, int width, ByteOutput output) {
    output.writeVarint((long) count << 1);
    output.write(value, (width + 7) / Byte.SIZE);
  }

  private static void pack(
      int[] values, int from, int to, int width, long[] scratch, ByteOutput output) {
    for (int start = from; start < to; start += MAX_PACKED) {
      int length = Math.min(MAX_PACKED, to - start);
      int groups = (length + GROUP - 1) / GROUP;
      for (int i = 0; i < length; i++) {
        scratch[i] = values[start + i];
      }
      Arrays.fill(scratch, length, groups * GROUP, 0);
      output.writeVarint((long) groups << 1 | 1);
      output.writePacked(scratch, 0, groups * GROUP, width);
    }
  }
}
