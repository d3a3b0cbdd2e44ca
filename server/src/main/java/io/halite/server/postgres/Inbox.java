package io.halite.server.postgres;

import io.halite.error.ErrorCode;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Cuts what a client sends into messages. */
final class Inbox {
  private static final int NONE = -2;

  private final DataInputStream in;
  private int peeked = NONE;

  /** What is left of a message that was refused for its size. */
  private long unread;

  Inbox(InputStream in) {
    this.in = new DataInputStream(in);
  }

  /** The next message's type, which stays unread; -1 at the end. */
  int peek() throws IOException {
    if (peeked == NONE) {
      in.skipNBytes(unread);
      unread = 0;
      peeked = in.read();
    }
    return peeked;
  }

  /** Reads the next message's type. Its body must be read or skipped next. */
  char type() throws IOException {
    int type = peek();
    if (type < 0) {
      throw new EOFException();
    }
    peeked = NONE;
    return (char) type;
  }

  /** Reads a body's length. If this fails, there is no telling where a message starts. */
  int length() throws IOException {
    int length = in.readInt();
    if (length < Integer.BYTES) {
      throw Message.violation("A message has the length " + length);
    }
    return length - Integer.BYTES;
  }

  void skip(int length) {
    unread = length;
  }

  Message body(int length, int limit) throws IOException {
    if (length > limit) {
      skip(length);
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A message of " + length + " bytes is past the server's limit of " + limit);
    }
    // This takes memory as the bytes come, and not on the length's word.
    byte[] body = in.readNBytes(length);
    if (body.length < length) {
      throw new EOFException();
    }
    return new Message(body);
  }
}
