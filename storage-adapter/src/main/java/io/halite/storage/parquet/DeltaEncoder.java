package io.halite.storage.parquet;

import java.util.Arrays;

/** DELTA_BINARY_PACKED: the differences between neighbours, in as few bits as a block needs. */
final class DeltaEncoder {
  private static final int MINIBLOCK = 32;
  private static final int MINIBLOCKS = 4;
  private static final int BLOCK = MINIBLOCK * MINIBLOCKS;

  private DeltaEncoder() {}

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
