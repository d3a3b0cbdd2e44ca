package io.halite.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryPoolTest {
  private static final class Greedy implements HeapCache {
    long limit;
    boolean full;

    @Override
    public void setLimit(long bytes) {
      limit = bytes;
    }

    @Override
    public long usedBytes() {
      return full ? limit : 0;
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1 << 20, 20 << 20, 200 << 20})
  void layoutsHaveWhatTheOtherCachesAndStatementsLeave(long limit) {
    MemoryPool pool = new MemoryPool(limit, null);
    List<Greedy> caches = new ArrayList<>();
    for (CacheShare share : CacheShare.values()) {
      caches.add(new Greedy());
      pool.share(share, caches.get(share.ordinal()));
    }
    AtomicLong layouts = new AtomicLong();
    pool.giveTheRestTo(layouts::set);
    assertThat(layouts.get()).isBetween(limit * 9 / 10, limit);

    for (Greedy cache : caches) {
      cache.full = true;
      pool.reviewCacheUse();
      assertThat(layouts.get() + used(caches)).isBetween(limit * 9 / 10, limit);
    }

    pool.add(limit / 2);
    assertThat(layouts.get() + used(caches)).isBetween(limit * 4 / 10, limit / 2);
    pool.add(-limit / 2);
    caches.forEach(cache -> cache.full = false);
    pool.reviewCacheUse();
    assertThat(layouts.get()).isBetween(limit * 9 / 10, limit);
  }

  private static long used(List<Greedy> caches) {
    return caches.stream().mapToLong(Greedy::usedBytes).sum();
  }
}
