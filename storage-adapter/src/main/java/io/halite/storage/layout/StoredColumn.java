package io.halite.storage.layout;

import io.halite.engine.vector.Vector;

/**
 * A decoded column. One in an Arrow vector is read by address, since Arrow's getters check bounds
 * and references on each call; so rows must be the file's own, and the column not yet closed.
 */
sealed interface StoredColumn extends AutoCloseable
    permits CodedColumn, NestedColumn, NumberColumn {
  Vector gather(int[] rows, int count);

  /** About how much memory it takes, on and off the heap. */
  long bytes();

  /** The part of that on the heap. */
  default long heapBytes() {
    return 0;
  }

  @Override
  void close();
}
