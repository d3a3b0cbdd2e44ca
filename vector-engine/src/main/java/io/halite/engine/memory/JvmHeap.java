package io.halite.engine.memory;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;

/**
 * The part of the heap that all the databases in this JVM may reserve between them: half of what
 * the host program leaves. The other half is for batches in flight and for the collector. There is
 * one heap, so this is the one thing that databases share.
 */
final class JvmHeap {
  static final JvmHeap INSTANCE = new JvmHeap();
  static final long MAXIMUM = Runtime.getRuntime().maxMemory();

  /** Below this it is not worth asking the collector what the host holds. */
  private static final long NEGLIGIBLE = Math.min(16L << 20, MAXIMUM / 32);

  private long reserved;
  private long cached;
  private long survivors;
  private long peakSinceLook;
  private long heldByHost;

  /** Loading these takes a while, which small statements never spend. */
  private static final class OldGeneration {
    static final List<MemoryPoolMXBean> POOLS =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    static long survivors() {
      long bytes = 0;
      for (MemoryPoolMXBean pool : POOLS) {
        MemoryUsage collected = pool.getCollectionUsage();
        bytes += collected == null ? 0 : collected.getUsed();
      }
      return bytes;
    }
  }

  private JvmHeap() {}

  /** Takes the bytes if all that is reserved then stays within this fraction of the share. */
  synchronized boolean tryReserve(long bytes, double fraction) {
    boolean granted = hasRoom(bytes, fraction);
    if (granted) {
      add(bytes);
    }
    return granted;
  }

  synchronized boolean hasRoom(long bytes, double fraction) {
    if (reserved + bytes <= NEGLIGIBLE) {
      return true;
    }
    lookAtHost();
    return reserved + bytes <= fraction * (MAXIMUM - heldByHost - cached) / 2;
  }

  synchronized void add(long bytes) {
    reserved += bytes;
    peakSinceLook = Math.max(peakSinceLook, reserved + cached);
  }

  synchronized void addCached(long bytes) {
    cached += bytes;
  }

  /** How much more of the heap the caches may hold; negative if they hold too much. */
  synchronized long roomForCached() {
    return MAXIMUM / 6 - cached;
  }

  /** What outlived the last collection of old objects, and cannot have been ours, is the host's. */
  private void lookAtHost() {
    long now = OldGeneration.survivors();
    if (now != survivors) {
      survivors = now;
      heldByHost = Math.max(0, now - peakSinceLook);
    }
    peakSinceLook = reserved + cached;
  }
}
