package io.halite.storage.parquet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Lends padded arrays for pages, so that a scan reuses a few that are still in the CPU's cache. */
public final class BufferPool {
  private static final int MIN_SHIFT = 12;
  private static final int MAX_SHIFT = 23;
  private static final long MAX_IDLE_BYTES = 32L << 20;

  /** By the power of two of their length. */
  private final List<ArrayDeque<byte[]>> idle = new ArrayList<>();

  private long idleBytes;
  private long limit = MAX_IDLE_BYTES;

  public BufferPool() {
    for (int shift = 0; shift <= MAX_SHIFT; shift++) {
      idle.add(new ArrayDeque<>(0));
    }
  }

  public synchronized void setLimit(long bytes) {
    limit = Math.min(bytes, MAX_IDLE_BYTES);
    if (idleBytes > limit) {
      idle.forEach(ArrayDeque::clear);
      idleBytes = 0;
    }
  }

  /** An array of arbitrary content with room for this many bytes and the padding. */
  byte[] take(int size) {
    int length = Math.addExact(size, LittleEndian.PADDING);
    int shift = Math.max(MIN_SHIFT, Integer.SIZE - Integer.numberOfLeadingZeros(length - 1));
    if (shift > MAX_SHIFT) {
      return new byte[length];
    }
    synchronized (this) {
      byte[] buffer = idle.get(shift).pollFirst();
      if (buffer != null) {
        idleBytes -= buffer.length;
        return buffer;
      }
    }
    return new byte[1 << shift];
  }

  /**
   * The same array if it has room for this many bytes; otherwise another, in exchange for it. It
   * starts with the {@code kept} bytes that were at {@code from}.
   */
  byte[] fit(byte[] buffer, int size, int from, int kept) {
    boolean fits = buffer.length - LittleEndian.PADDING >= size;
    byte[] fitting = fits ? buffer : take(size);
    System.arraycopy(buffer, from, fitting, 0, kept);
    if (!fits) {
      give(buffer);
    }
    return fitting;
  }

  synchronized void give(byte[] buffer) {
    int length = buffer.length;
    if (length > 0 && length <= 1 << MAX_SHIFT && idleBytes + length <= limit) {
      idle.get(Integer.numberOfTrailingZeros(length)).addFirst(buffer);
      idleBytes += length;
    }
  }
}
