package io.halite.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;

/** The server's messages, gathered so that an answer leaves in one write. */
final class Outbox {
  private static final int SEND_AT = 1 << 15;
  private static final int USUAL_SIZE = 2 * SEND_AT;
  private static final long NOT_WRITING = Long.MIN_VALUE;

  private final OutputStream out;
  private ByteBuffer bytes = ByteBuffer.allocate(1024);

  /** Where the last whole message ends. */
  private int complete;

  private volatile long writingSince = NOT_WRITING;

  Outbox(OutputStream out) {
    this.out = out;
  }

  /** Drops a message that a failure left unfinished. */
  Outbox begin(char type) {
    bytes.position(complete);
    return int8(type).int32(0);
  }

  void end() {
    bytes.putInt(complete + 1, bytes.position() - complete - 1);
    complete = bytes.position();
    if (complete >= SEND_AT) {
      flush();
    }
  }

  /** A message with no fields. */
  void send(char type) {
    begin(type).end();
  }

  void flush() {
    writingSince = System.nanoTime();
    try {
      out.write(bytes.array(), 0, complete);
    } catch (IOException gone) {
      throw new Broken(gone);
    } finally {
      writingSince = NOT_WRITING;
      complete = 0;
      bytes = bytes.capacity() > 2 * USUAL_SIZE ? ByteBuffer.allocate(USUAL_SIZE) : bytes.clear();
    }
  }

  /** The client can be told nothing more. */
  static final class Broken extends UncheckedIOException {
    private static final long serialVersionUID = 1;

    private Broken(IOException cause) {
      super(cause);
    }
  }

  /** Whether the client has left a write waiting for this long. Any thread may ask. */
  boolean isStalled(Duration limit) {
    long since = writingSince;
    return since != NOT_WRITING && System.nanoTime() - since > limit.toNanos();
  }

  private ByteBuffer room(int count) {
    if (bytes.remaining() < count) {
      int size = Math.max(2 * bytes.capacity(), Math.addExact(bytes.position(), count));
      bytes = ByteBuffer.allocate(size).put(bytes.flip());
    }
    return bytes;
  }

  Outbox int8(int value) {
    room(1).put((byte) value);
    return this;
  }

  Outbox int16(int value) {
    room(Short.BYTES).putShort((short) value);
    return this;
  }

  Outbox int32(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  Outbox int64(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  Outbox raw(byte[] value) {
    room(value.length).put(value);
    return this;
  }

  Outbox raw(String value) {
    return raw(value.getBytes(UTF_8));
  }

  /** A zero byte ends it, so one inside would start a field of the user's choosing. */
  Outbox text(String value) {
    return raw(value.replace('\0', '\uFFFD')).int8(0);
  }

  /** Leaves room for the length of what follows, up to {@link #endValue}. */
  int beginValue() {
    return int32(0).bytes.position();
  }

  void endValue(int start) {
    bytes.putInt(start - Integer.BYTES, bytes.position() - start);
  }

  /**
   * @param severity ERROR, or FATAL if the connection ends
   */
  void error(String severity, Failure failure) {
    report('E', severity, failure.code().sqlState(), failure.message());
    if (failure.position() > 0) {
      int8('P').text(Integer.toString(failure.position()));
    }
    if (failure.message().equals(Prepared.CHANGED_COLUMNS)) {
      // Drivers know by this name that preparing the statement again will help.
      int8('R').text("RevalidateCachedQuery");
    }
    int8(0).end();
    flush();
  }

  void warn(String message) {
    report('N', "WARNING", "01000", message).int8(0).end();
  }

  void notice(String message) {
    report('N', "NOTICE", "00000", message).int8(0).end();
  }

  private Outbox report(char type, String severity, String sqlState, String message) {
    begin(type).int8('S').text(severity).int8('V').text(severity);
    return int8('C').text(sqlState).int8('M').text(message);
  }
}
