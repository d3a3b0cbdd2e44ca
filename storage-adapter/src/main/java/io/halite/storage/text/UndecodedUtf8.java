package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.halite.engine.vector.TextVector;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Checks UTF-8 as its decoder would, but gives each byte as a character. A parser that looks only
 * for ASCII finds the same fields in those, and they lie where the file's bytes do.
 */
final class UndecodedUtf8 extends CharsetDecoder {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private final CharsetDecoder widening = ISO_8859_1.newDecoder();

  /** How many of the next bytes are known to be valid. */
  private int checked;

  UndecodedUtf8() {
    super(UTF_8, 1, 1);
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // StrictReader allocates the buffer.
  protected CoderResult decodeLoop(ByteBuffer bytes, CharBuffer text) {
    while (true) {
      if (checked == 0) {
        ByteBuffer rest = bytes.duplicate();
        rest.position(skim(bytes.array(), bytes.position(), bytes.limit()));
        CoderResult result = utf8.decode(rest, CharBuffer.allocate(rest.remaining()), false);
        checked = rest.position() - bytes.position();
        if (checked == 0) {
          return result;
        }
      }
      if (!text.hasRemaining()) {
        return CoderResult.OVERFLOW;
      }
      int count = Math.min(checked, text.remaining());
      widening.decode(bytes.slice(bytes.position(), count), text, false);
      bytes.position(bytes.position() + count);
      checked -= count;
    }
  }

  /**
   * Passes over valid text, and stops at a character's start before a fault or the last run. Guava
   * goes byte by byte from the first that is not ASCII, so it is given only the runs of those.
   */
  private static int skim(byte[] bytes, int from, int to) {
    int start;
    int end = from;
    do {
      start = skipAscii(bytes, end, to);
      end = skipOthers(bytes, start, to);
    } while (end >= 0 && Utf8.isWellFormed(bytes, start, end - start));
    return start;
  }

  /** The first byte that is not ASCII, or a place less than a word before {@code to}. */
  private static int skipAscii(byte[] bytes, int from, int to) {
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
  private static int skipOthers(byte[] bytes, int from, int to) {
    for (int at = from; at <= to - Long.BYTES; at += Long.BYTES) {
      if (TextVector.word(bytes, at) >= 0) {
        return at + Long.BYTES;
      }
    }
    return -1;
  }
}
