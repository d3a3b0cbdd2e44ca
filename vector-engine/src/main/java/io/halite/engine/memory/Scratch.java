package io.halite.engine.memory;

import io.halite.error.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * All the memory and disk that one piece of work holds. Closing it frees both, so an operator that
 * fails need not tidy up. Threads share it.
 */
public final class Scratch implements AutoCloseable {
  private final MemoryPool pool;
  private @Nullable SpillFile file;
  private long reserved;
  private boolean closed;

  public Scratch(MemoryPool pool) {
    this.pool = pool;
  }

  public MemoryPool pool() {
    return pool;
  }

  /** One that holds nothing yet. */
  public Reservation newReservation() {
    return new Reservation(this);
  }

  /** Made when first asked for. */
  public synchronized SpillFile file() {
    if (closed) {
      throw ErrorCode.INVALID_CURSOR_STATE.error("the result is closed");
    }
    if (file == null) {
      file = SpillFile.create(pool.spillFolder());
    }
    return file;
  }

  public synchronized boolean isClosed() {
    return closed;
  }

  synchronized boolean tryReserve(long bytes, double fraction) {
    if (closed || !pool.tryReserve(bytes, fraction)) {
      return false;
    }
    reserved += bytes;
    return true;
  }

  synchronized void add(long bytes) {
    if (!closed) {
      reserved += bytes;
      pool.add(bytes);
    }
  }

  @Override
  public synchronized void close() {
    if (reserved != 0) {
      add(-reserved);
    }
    closed = true;
    if (file != null) {
      file.close();
    }
  }
}
