package io.halite.engine.memory;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One database's memory limit. Statements reserve from it, and its caches have what they leave.
 * Reservations are of heap, so they also stay within what the JVM can give.
 */
public final class MemoryPool {
  /** The caches are left this part of the limit short, so small statements never disturb them. */
  private static final int SLACK = 32;

  /** What a thread's pages, batches in flight and smallest useful tables take. */
  private static final long BYTES_PER_THREAD = 16L << 20;

  private final @Nullable Path spillFolder;
  private final List<LongConsumer> caches = new ArrayList<>();
  private final Semaphore turns =
      new Semaphore((int) Math.max(2, JvmHeap.MAXIMUM / 2 / BYTES_PER_THREAD), true);
  private volatile long limit;
  private volatile long reserved;
  private volatile long cacheRoom;

  /**
   * @param spillFolder made when first needed; if it is null or cannot be written, statements spill
   *     to the temporary directory
   */
  public MemoryPool(long limit, @Nullable Path spillFolder) {
    this.spillFolder = spillFolder;
    this.limit = limit;
    cacheRoom = limit - limit / SLACK;
  }

  /** Half of the most that the heap may grow to. */
  public static long defaultLimit() {
    return JvmHeap.MAXIMUM / 2;
  }

  public long limit() {
    return limit;
  }

  /** Caches shrink at once, and statements when they next want more. */
  public void setLimit(long bytes) {
    limit = bytes;
    resizeCaches();
  }

  /** The most that statements can reserve between them. */
  public long heapLimit() {
    return Math.min(limit, JvmHeap.MAXIMUM / 2);
  }

  public long reservedBytes() {
    return reserved;
  }

  /** The most threads that one statement can feed. */
  public int threadLimit() {
    return (int) Math.max(2, heapLimit() / BYTES_PER_THREAD);
  }

  /** One for each statement that may read a large input at once. */
  public Semaphore turns() {
    return turns;
  }

  /** Tells a cache how many bytes it may hold, now and as that changes. */
  public void onCacheRoom(CacheShare share, LongConsumer resize) {
    LongConsumer cache = room -> resize.accept(share.of(room, heapLimit()));
    synchronized (caches) {
      caches.add(cache);
      cache.accept(cacheRoom);
    }
  }

  /** Counts a change in the heap that a cache holds, and returns whether it must give some up. */
  public boolean countCachedHeap(long change) {
    return JvmHeap.INSTANCE.addCached(change);
  }

  public @Nullable Path spillFolder() {
    return spillFolder;
  }

  /** Takes the bytes if all that is reserved then stays within this fraction of the limits. */
  boolean tryReserve(long bytes, double fraction) {
    synchronized (this) {
      if (reserved + bytes > fraction * limit || !JvmHeap.INSTANCE.tryReserve(bytes, fraction)) {
        return false;
      }
      reserved += bytes;
    }
    reviewCaches();
    return true;
  }

  /** Takes bytes whatever the limits, or gives them back. */
  void add(long bytes) {
    synchronized (this) {
      JvmHeap.INSTANCE.add(bytes);
      reserved += bytes;
    }
    reviewCaches();
  }

  private void reviewCaches() {
    long spare = Math.max(0, limit - reserved) - cacheRoom;
    if (spare < 0 || spare > 2 * (limit / SLACK)) {
      resizeCaches();
    }
  }

  /** Tells the caches their room again. */
  public void resizeCaches() {
    synchronized (caches) {
      long room = Math.max(0, limit - reserved - limit / SLACK);
      cacheRoom = room;
      caches.forEach(cache -> cache.accept(room));
    }
  }
}
