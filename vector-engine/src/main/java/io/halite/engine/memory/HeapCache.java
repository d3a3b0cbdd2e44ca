package io.halite.engine.memory;

/** A cache that has a {@link CacheShare} of a pool. Any thread may ask it either thing. */
public interface HeapCache {
  void setLimit(long bytes);

  /** About what it holds. This is asked after every statement, so it has to be quick. */
  long usedBytes();
}
