package io.halite.storage.layout;

import com.github.benmanes.caffeine.cache.Cache;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Drops what a cache holds of deleted index files. Each rebuild replaces files, in any process, and
 * the old ones would otherwise pile up until they had filled the cache.
 */
final class Sweeper<K> {
  /** A sweep looks at every entry, so a larger cache has more loads between two. */
  private static final int LOOKS_PER_LOAD = 16;

  private final Path folder;
  private final Cache<K, ?> cache;
  private final Function<K, String> pathOf;
  private final AtomicInteger loads = new AtomicInteger();

  Sweeper(Path folder, Cache<K, ?> cache, Function<K, String> pathOf) {
    this.folder = folder;
    this.cache = cache;
    this.pathOf = pathOf;
  }

  /** Not from within the cache's own loading function. */
  void afterLoad() {
    int count = loads.incrementAndGet();
    if ((long) count * LOOKS_PER_LOAD >= cache.estimatedSize() && loads.compareAndSet(count, 0)) {
      cache.asMap().keySet().removeIf(key -> Files.notExists(folder.resolve(pathOf.apply(key))));
    }
  }
}
