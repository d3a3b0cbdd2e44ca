package io.halite.storage.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.google.common.primitives.Ints;
import io.halite.engine.memory.HeapCache;
import java.util.function.ToLongBiFunction;

/** Entries up to a number of bytes. It keeps nothing until it is given a limit. */
public final class WeighedCache<K, V> implements HeapCache {
  /** Weights are in units of this many bytes, so that any entry's fits an int. */
  private static final int UNIT = 32;

  private final Cache<K, V> entries;
  private final Policy.Eviction<K, V> eviction;
  private final long mostBytes;

  // Asking Caffeine takes a lock, which a statement that added nothing is spared.
  private volatile boolean changed;
  private volatile long usedBytes;

  public WeighedCache(ToLongBiFunction<K, V> bytes) {
    this(Long.MAX_VALUE, bytes);
  }

  /** No limit takes it past {@code mostBytes}. */
  public WeighedCache(long mostBytes, ToLongBiFunction<K, V> bytes) {
    this.mostBytes = mostBytes;
    // Upkeep runs on the calling thread: waking another would cost more than a cached query.
    entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(0)
            .<K, V>weigher(
                (key, value) -> {
                  changed = true;
                  return Ints.saturatedCast(bytes.applyAsLong(key, value) / UNIT + 1);
                })
            .build();
    eviction = entries.policy().eviction().orElseThrow();
  }

  public Cache<K, V> entries() {
    return entries;
  }

  @Override
  public void setLimit(long bytes) {
    eviction.setMaximum(Math.min(mostBytes, bytes) / UNIT);
    changed = true;
  }

  @Override
  public long usedBytes() {
    if (changed) {
      changed = false;
      usedBytes = eviction.weightedSize().orElseThrow() * UNIT;
    }
    return usedBytes;
  }
}
