package io.halite.storage.layout;

import java.util.Arrays;

/** Ascending half-open ranges of positions, none of them empty or touching another. */
final class RowRanges {
  private int[] edges;
  private int count;
  private int total;

  RowRanges() {
    this(2);
  }

  RowRanges(int expectedRanges) {
    edges = new int[2 * Math.max(1, expectedRanges)];
  }

  /** Adds a range that starts at or after the end of the last. */
  void add(int start, int end) {
    if (start >= end) {
      return;
    }
    total += end - start;
    if (count > 0 && end(count - 1) == start) {
      edges[2 * count - 1] = end;
      return;
    }
    if (2 * count == edges.length) {
      edges = Arrays.copyOf(edges, edges.length * 4);
    }
    edges[2 * count] = start;
    edges[2 * count + 1] = end;
    count++;
  }

  int count() {
    return count;
  }

  /** How many positions the ranges hold. */
  int total() {
    return total;
  }

  int start(int range) {
    return edges[2 * range];
  }

  int end(int range) {
    return edges[2 * range + 1];
  }

  /** Every position. */
  int[] toArray() {
    int[] positions = new int[total];
    int done = 0;
    for (int range = 0; range < count; range++) {
      int start = edges[2 * range];
      int length = edges[2 * range + 1] - start;
      for (int i = 0; i < length; i++) {
        positions[done + i] = start + i;
      }
      done += length;
    }
    return positions;
  }

  /** The first range with this position or a later one; the count if there is none. */
  int firstEndingAfter(int position) {
    int low = 0;
    int high = count;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (end(middle) > position) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
