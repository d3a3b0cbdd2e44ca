package io.halite.engine.aggregate;

/** How the accumulators' arrays grow. */
final class Capacity {
  private Capacity() {}

  static int grow(int length, int needed) {
    return Math.max(needed, length + (length >> 1));
  }
}
