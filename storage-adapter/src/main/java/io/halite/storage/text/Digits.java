package io.halite.storage.text;

import io.halite.engine.vector.TextVector;

/** Reads up to eight digits at once, as the bytes of a word, the first of them lowest. */
final class Digits {
  static final long ZEROS = 0x3030_3030_3030_3030L;

  private Digits() {}

  /** From 1 to 8 bytes of a padded text, after leading zeros. A digit's byte is its value. */
  static long word(byte[] text, int start, int count) {
    return (TextVector.word(text, start) ^ ZEROS) << (Long.SIZE - Byte.SIZE * count);
  }

  /**
   * The high bit of each byte that is no digit, and perhaps of those after one that is not ASCII.
   */
  static long others(long word) {
    return ((word + 0x7676_7676_7676_7676L) | word) & 0x8080_8080_8080_8080L;
  }

  /** Each byte becomes the number that it makes with the next. */
  static long pairs(long word) {
    return word * 10 + (word >>> 8);
  }

  static long value(long word) {
    long twos = pairs(word) & 0x00FF_00FF_00FF_00FFL;
    long fours = (twos * 100 + (twos >>> 16)) & 0x0000_FFFF_0000_FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFF_FFFFL;
  }
}
