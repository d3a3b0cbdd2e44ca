package io.halite.engine.plan;

import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.type.Bounds;

/** A unit of parallel work in a scan. It holds no resource until it is opened. */
public interface Split {
  /** About how many rows it yields. A small scan stays on the calling thread. */
  long estimatedRows();

  /**
   * Whether it is a row group that yields exactly as many rows as it estimates, and converts no
   * value in a way that could fail. An OFFSET may then count it in place of reading it.
   */
  default boolean isSkippable() {
    return false;
  }

  /**
   * Whether every row that it yields is within this column's constraint, so that none needs a test.
   */
  default boolean enforces(int column) {
    return false;
  }

  /** What is known of a column's values before any is read. */
  default Bounds bounds(int column) {
    return Bounds.UNKNOWN;
  }

  /**
   * Chunks of at most the execution's batch size, whose columns are numbered as the source's are.
   */
  Cursor<? extends Chunk> open();

  /** The same, perhaps less some rows that the cutoff no longer wants. */
  default Cursor<? extends Chunk> open(Cutoff cutoff) {
    return open();
  }
}
