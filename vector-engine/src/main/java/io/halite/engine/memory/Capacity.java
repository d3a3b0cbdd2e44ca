package io.halite.engine.memory;

/** How the accumulators' arrays grow. */
public final class Capacity {
  private Capacity() {}

  public static int grow(int length, int needed) {
    return Math.max(needed, length + (length >> 1));
  }
}
