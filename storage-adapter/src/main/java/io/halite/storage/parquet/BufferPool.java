package io.halite.storage.parquet;

import io.halite.engine.memory.HeapCache;
import io.halite.engine.memory.Reservation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Lends padded arrays for pages, so that a scan reuses a few that are still in the CPU's cache. */
public final class BufferPool implements Buffers, HeapCache {
  private static final int MIN_SHIFT = 12;
  private static final int MAX_SHIFT = 23;
  private static final long MAX_IDLE_BYTES = 32L << 20;

  /** By the power of two of their length. */
  private final List<ArrayDeque<byte[]>> idle = new ArrayList<>();

  private final AtomicLong idleBytes = new AtomicLong();
  private long limit = MAX_IDLE_BYTES;

  public BufferPool() {
    for (int shift = 0; shift <= MAX_SHIFT; shift++) {
      idle.add(new ArrayDeque<>(0));
    }
  }

  @Override
  public synchronized void setLimit(long bytes) {
    limit = Math.min(bytes, MAX_IDLE_BYTES);
    if (idleBytes.get() > limit) {
      idle.forEach(ArrayDeque::clear);
      idleBytes.set(0);
    }
  }

  @Override
  public long usedBytes() {
    return idleBytes.get();
  }

  @Override
  public byte[] take(int size) {
    int length = Math.addExact(size, LittleEndian.PADDING);
    int shift = Math.max(MIN_SHIFT, Integer.SIZE - Integer.numberOfLeadingZeros(length - 1));
    if (shift > MAX_SHIFT) {
      return new byte[length];
    }
    synchronized (this) {
      byte[] buffer = idle.get(shift).pollFirst();
      if (buffer != null) {
        idleBytes.addAndGet(-buffer.length);
        return buffer;
      }
    }
    return new byte[1 << shift];
  }

  @Override
  public synchronized void give(byte[] buffer) {
    int length = buffer.length;
    if (length > 0 && length <= 1 << MAX_SHIFT && idleBytes.get() + length <= limit) {
      idle.get(Integer.numberOfTrailingZeros(length)).addFirst(buffer);
      idleBytes.addAndGet(length);
    }
  }

  /** For one reader, whose arrays that are too large to pool are reserved while it has them. */
  Buffers countedIn(Reservation memory) {
    return new Buffers() {
      private long held;

      @Override
      public byte[] take(int size) {
        long length = (long) size + LittleEndian.PADDING;
        if (length > 1 << MAX_SHIFT) {
          memory.overdraw(held + length, "a page", "write the file with smaller pages");
          held += length;
        }
        return BufferPool.this.take(size);
      }

      @Override
      public void give(byte[] buffer) {
        if (buffer.length > 1 << MAX_SHIFT) {
          held -= buffer.length;
          memory.set(held);
        }
        BufferPool.this.give(buffer);
      }
    };
  }
}
