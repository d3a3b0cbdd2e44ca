package io.halite.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The fields of a client's message, or of a binary value, read in order. */
final class Message {
  private final ByteBuffer bytes;

  Message(byte[] bytes) {
    this.bytes = ByteBuffer.wrap(bytes);
  }

  static HaliteException violation(String message) {
    return ErrorCode.PROTOCOL_VIOLATION.error(message);
  }

  private ByteBuffer need(int count) {
    if (count < 0 || count > bytes.remaining()) {
      throw violation("A message or value is shorter than its fields");
    }
    return bytes;
  }

  char letter() {
    return (char) Byte.toUnsignedInt(need(1).get());
  }

  short int16() {
    return need(Short.BYTES).getShort();
  }

  /** How many fields follow. */
  int count() {
    return Short.toUnsignedInt(int16());
  }

  int int32() {
    return need(Integer.BYTES).getInt();
  }

  long int64() {
    return need(Long.BYTES).getLong();
  }

  private byte[] take(int count) {
    ByteBuffer source = need(count);
    byte[] taken = new byte[count];
    source.get(taken);
    return taken;
  }

  /** A length and that many bytes; null for the length -1. */
  byte @Nullable [] value() {
    int length = int32();
    return length == -1 ? null : take(length);
  }

  byte[] rest() {
    return take(bytes.remaining());
  }

  /** Text that ends in a zero byte. */
  String text() {
    int length = 0;
    while (need(length + 1).get(bytes.position() + length) != 0) {
      length++;
    }
    String text = utf8(take(length));
    letter();
    return text;
  }

  static String utf8(byte[] encoded) {
    if (!Utf8.isWellFormed(encoded)) {
      throw ErrorCode.INVALID_ENCODING.error("The client sent text that is not UTF-8");
    }
    return new String(encoded, UTF_8);
  }

  void end() {
    if (bytes.hasRemaining()) {
      throw violation("A message or value is longer than its fields");
    }
  }
}
