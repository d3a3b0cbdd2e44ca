package io.halite.engine.memory;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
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
  private final List<Sharer> caches = new CopyOnWriteArrayList<>();
  private final Object resizing = new Object();
  private final Semaphore turns =
      new Semaphore((int) Math.max(2, JvmHeap.MAXIMUM / 2 / BYTES_PER_THREAD), true);
  private volatile long limit;
  private volatile long reserved;
  private volatile long cacheRoom;
  private volatile LongConsumer layouts = bytes -> {};

  /** What the caches on the heap used when the layouts were last given the rest. */
  private volatile long usedByCaches;

  private record Sharer(CacheShare share, HeapCache cache) {}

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
  public void share(CacheShare share, HeapCache cache) {
    caches.add(new Sharer(share, cache));
    resizeCaches();
  }

  /** The same for the cache of layouts, which has all that the others do not use. */
  public void giveTheRestTo(LongConsumer resize) {
    layouts = resize;
    resizeCaches();
  }

  /** Takes from the layouts what the other caches have gained. Not from within a cache's load. */
  public void reviewCacheUse() {
    if (Math.abs(sumOfUse() - usedByCaches) > limit / SLACK) {
      resizeCaches();
    }
  }

  /** Counts a change in the heap that cached layouts hold. */
  public void countCachedHeap(long change) {
    JvmHeap.INSTANCE.addCached(change);
  }

  /** How much more of the heap they may hold; negative if they must give some up. */
  public long roomForCachedHeap() {
    return JvmHeap.INSTANCE.roomForCached();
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
    synchronized (resizing) {
      long room = Math.max(0, limit - reserved - limit / SLACK);
      cacheRoom = room;
      for (Sharer sharer : caches) {
        sharer.cache.setLimit(sharer.share.of(Math.min(room, heapLimit())));
      }
      usedByCaches = sumOfUse();
      layouts.accept(Math.max(0, room - usedByCaches));
    }
  }

  /** They stay empty, and the pool forgets them. */
  public void emptyCaches() {
    synchronized (resizing) {
      caches.forEach(sharer -> sharer.cache.setLimit(0));
      caches.clear();
      layouts.accept(0);
      layouts = bytes -> {};
    }
  }

  private long sumOfUse() {
    long used = 0;
    for (Sharer sharer : caches) {
      used += sharer.cache.usedBytes();
    }
    return used;
  }
}
