package io.halite.storage.parquet;

/**
 * The arrays that a column's values are decoded into. Those that are only lent are used again,
 * which saves clearing them and keeps them in the processor's caches.
 */
final class Spares {
  private long[] longs = {};
  private int[] ints = {};
  private boolean lending;

  void setLending(boolean lends) {
    lending = lends;
  }

  boolean isLending() {
    return lending;
  }

  long[] longs(int length) {
    if (!lending) {
      return new long[length];
    }
    longs = longs.length == length ? longs : new long[length];
    return longs;
  }

  int[] ints(int length) {
    if (!lending) {
      return new int[length];
    }
    ints = ints.length == length ? ints : new int[length];
    return ints;
  }
}
