package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** The JDK's decoder of UTF-8, spared the {@link AsciiRuns} between other characters. */
final class Utf8ByRuns extends CharsetDecoder {
  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private final CharsetDecoder widening = ISO_8859_1.newDecoder();

  Utf8ByRuns() {
    super(UTF_8, 1, 1);
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // StrictReader allocates the buffer.
  protected CoderResult decodeLoop(ByteBuffer bytes, CharBuffer text) {
    int limit = bytes.limit();
    // No byte makes more than one character, so these have room.
    int to = bytes.position() + Math.min(bytes.remaining(), text.remaining());
    int end;
    do {
      int start = AsciiRuns.skipAscii(bytes.array(), bytes.position(), to);
      widening.decode(bytes.limit(start), text, false);
      end = AsciiRuns.skipOthers(bytes.array(), start, to);
    } while (end >= 0 && !utf8.decode(bytes.limit(end), text, false).isError());
    return utf8.decode(bytes.limit(limit), text, false);
  }
}
