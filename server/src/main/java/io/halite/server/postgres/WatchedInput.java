package io.halite.server.postgres;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * A socket's input, whose end can be noticed while its reader is busy with a statement. Only a read
 * shows that a peer has gone, so a statement that lasts has another thread read ahead.
 */
final class WatchedInput extends InputStream {
  private static final int CHUNK = 1 << 14;
  private static final int MOST_CHUNKS = 64;

  private final InputStream in;
  private final Executor threads;
  private final Queue<ByteBuffer> ahead = new ArrayDeque<>();
  private boolean reading;
  private boolean ended;

  WatchedInput(InputStream in, Executor threads) {
    this.in = in;
    this.threads = threads;
  }

  /** Never waits. An end that it does not know of yet shows in a later call. */
  synchronized boolean hasEnded() {
    if (!ended && !reading && ahead.size() < MOST_CHUNKS) {
      try {
        threads.execute(this::readAhead);
        reading = true;
      } catch (RejectedExecutionException closing) {
        return true;
      }
    }
    return ended;
  }

  private void readAhead() {
    byte[] chunk = new byte[CHUNK];
    int count;
    try {
      count = in.read(chunk);
    } catch (SocketTimeoutException silent) {
      count = 0;
    } catch (IOException broken) {
      count = -1;
    }
    synchronized (this) {
      ended = count < 0;
      if (count > 0) {
        ahead.add(ByteBuffer.wrap(chunk, 0, count));
      }
      endReading();
    }
  }

  private synchronized void endReading() {
    reading = false;
    notifyAll();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    synchronized (this) {
      try {
        while (reading && ahead.isEmpty()) {
          wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
      ByteBuffer first = ahead.peek();
      if (first != null) {
        int count = Math.min(length, first.remaining());
        if (!first.get(into, offset, count).hasRemaining()) {
          ahead.remove();
        }
        return count;
      }
      if (ended) {
        return -1;
      }
      reading = true;
    }
    try {
      return in.read(into, offset, length);
    } finally {
      endReading();
    }
  }
}
