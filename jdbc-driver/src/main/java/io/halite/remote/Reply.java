package io.halite.remote;

import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.spill.BatchCodec;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.remote.Wire.Frame;
import io.halite.type.Bytes;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request and its frames. A short reply is read at once, which frees its socket. A long one is
 * read as it is needed, and closing its socket is what stops the statement on the server.
 */
final class Reply implements Cursor<Batch> {
  private static final List<Frame> FRAMES = List.of(Frame.values());

  private final Links links;
  private DataInputStream frames = new DataInputStream(InputStream.nullInputStream());
  private @Nullable Link link;
  private volatile @Nullable HaliteException failure;
  private volatile boolean ended;

  Reply(Links links) {
    this.links = links;
  }

  /** Sends the request, and gives the values that come before any rows. */
  List<?> send(List<?> request, int timeoutMillis) {
    Link taken = links.take(this);
    synchronized (this) {
      link = taken;
    }
    try {
      checkNotFailed();
      InputStream body = taken.post(ValueCodec.encode(request).array(), timeoutMillis);
      if (taken.hasWholeReply()) {
        body = new ByteArrayInputStream(body.readAllBytes());
        release(true);
      }
      frames = new DataInputStream(body);
      frames.readByte();
      return values();
    } catch (HaliteException refusal) {
      release(true);
      throw fail(refusal);
    } catch (IOException | RuntimeException thrown) {
      throw fail(thrown);
    }
  }

  @Override
  public @Nullable Batch next() {
    if (ended) {
      return null;
    }
    try {
      checkNotFailed();
      Frame frame = FRAMES.get(frames.readByte());
      if (frame == Frame.BATCH) {
        return BatchCodec.decode(payload());
      }
      List<?> values = values();
      release(frames.read() < 0);
      if (frame == Frame.ERROR) {
        throw Wire.error(Wire.text(values.get(0)), Wire.text(values.get(1)));
      }
      ended = true;
      return null;
    } catch (IOException | RuntimeException thrown) {
      throw fail(thrown);
    }
  }

  private List<?> values() throws IOException {
    return ValueCodec.decode(new Bytes(payload()));
  }

  private byte[] payload() throws IOException {
    byte[] bytes = new byte[frames.readInt()];
    frames.readFully(bytes);
    return bytes;
  }

  private void checkNotFailed() {
    HaliteException known = failure;
    if (known != null) {
      throw known;
    }
  }

  /** The first failure stands, since a cancellation breaks the socket too. */
  private HaliteException fail(Exception thrown) {
    HaliteException first;
    synchronized (this) {
      first = failure == null ? explain(thrown) : failure;
      failure = first;
    }
    if (thrown instanceof SocketTimeoutException) {
      // As JDBC asks: nobody knows what the server has done, or will still do.
      links.close();
    }
    release(false);
    return first;
  }

  private HaliteException explain(Exception thrown) {
    return thrown instanceof HaliteException known
        ? known
        : ErrorCode.CONNECTION_FAILED.error(
            "The connection to " + links.server() + " failed: " + thrown, thrown);
  }

  /** The server has not answered in time. */
  void timeOut() {
    HaliteException unused =
        fail(new SocketTimeoutException("No answer within the network timeout"));
  }

  void cancel(String reason) {
    if (!ended) {
      HaliteException unused = fail(ErrorCode.CANCELLED.error(reason));
    }
  }

  @Override
  public void close() {
    ended = true;
    release(false);
  }

  private void release(boolean readToEnd) {
    Link held;
    synchronized (this) {
      held = link;
      link = null;
    }
    if (held != null) {
      links.giveBack(this, held, readToEnd);
    }
  }
}
