package io.halite.catalog;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the holders of something that is freed with the last of them. It starts with one. */
public final class ReferenceCount {
  private final AtomicInteger count = new AtomicInteger(1);

  /** Adds one, unless the last has gone. */
  public boolean retain() {
    int held = count.get();
    while (held > 0 && !count.compareAndSet(held, held + 1)) {
      held = count.get();
    }
    return held > 0;
  }

  /** Drops one, and returns whether it was the last. */
  public boolean release() {
    return count.decrementAndGet() == 0;
  }

  void releaseAll() {
    count.set(0);
  }

  boolean isEmpty() {
    return count.get() <= 0;
  }
}
