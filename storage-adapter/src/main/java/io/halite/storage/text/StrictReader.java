package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Decodes bytes, and fails on bad ones only once all the text before them has been taken, so that a
 * parser knows where they are. {@link java.io.InputStreamReader} would fail up to a buffer earlier.
 */
final class StrictReader extends Reader {
  private final InputStream bytes;
  private final CharsetDecoder decoder;
  private final ByteBuffer buffer;

  /** The second half of a character, of which a caller had room for only the first. */
  private final CharBuffer pair = CharBuffer.allocate(2).flip();

  /** Is given the bytes of each read that has a character for each. */
  private final @Nullable CellText cells;

  private boolean ended;

  StrictReader(
      InputStream bytes, CharsetDecoder decoder, int bufferSize, @Nullable CellText cells) {
    this.cells = decoder.charset().equals(UTF_8) ? cells : null;
    this.bytes = bytes;
    this.decoder = decoder;
    buffer = ByteBuffer.allocate(bufferSize).flip();
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (cells != null) {
      cells.endBlock();
    }
    if (length == 1 && !pair.hasRemaining()) {
      int count = read(pair.array(), 0, 2);
      if (count < 0) {
        return count;
      }
      pair.position(0).limit(count);
    }
    if (length == 0) {
      return 0;
    }
    if (pair.hasRemaining()) {
      target[offset] = pair.get();
      return 1;
    }
    CharBuffer text = CharBuffer.wrap(target, offset, length);
    while (true) {
      int from = buffer.position();
      CoderResult result = decoder.decode(buffer, text, false);
      int decoded = text.position() - offset;
      if (decoded > 0) {
        if (cells != null && decoded == buffer.position() - from) {
          cells.addBlock(buffer.array(), from, decoded, target, offset);
        }
        return decoded;
      }
      if (result.isError()) {
        throw invalid("the text is not valid ");
      }
      if (ended) {
        if (buffer.hasRemaining()) {
          throw invalid("the file is truncated in the middle of a character, or is not ");
        }
        return -1;
      }
      buffer.compact();
      int count = bytes.read(buffer.array(), buffer.position(), buffer.remaining());
      ended = count < 0;
      buffer.position(buffer.position() + Math.max(0, count)).flip();
    }
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  private HaliteException invalid(String problem) {
    return ErrorCode.INVALID_ENCODING.error(
        problem
            + decoder.charset().name()
            + "; name the encoding, as in OPTIONS (encoding 'windows-1252')");
  }
}
