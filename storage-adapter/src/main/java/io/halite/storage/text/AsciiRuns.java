package io.halite.storage.text;

import io.halite.engine.vector.TextVector;

/**
 * Cuts UTF-8 into runs of ASCII and of other text, a word at a time. The JDK and Guava go byte by
 * byte from the first that is not ASCII, so they are best given one run at a time.
 */
final class AsciiRuns {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private AsciiRuns() {}

  /** The first byte that is not ASCII, or a place less than a word before {@code to}. */
  static int skipAscii(byte[] bytes, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long high = TextVector.word(bytes, at) & HIGH_BITS;
      if (high != 0) {
        return at + Long.numberOfTrailingZeros(high) / Byte.SIZE;
      }
    }
    return at;
  }

  /** The end of the first word whose last byte is ASCII, and so ends a character. -1 if none. */
  static int skipOthers(byte[] bytes, int from, int to) {
    for (int at = from; at <= to - Long.BYTES; at += Long.BYTES) {
      if (TextVector.word(bytes, at) >= 0) {
        return at + Long.BYTES;
      }
    }
    return -1;
  }
}
