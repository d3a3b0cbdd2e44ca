package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/** A stream of batches or chunks, read by one thread at a time. */
public interface Cursor<T extends Chunk> extends AutoCloseable {
  /**
   * The next rows, or null after the last. A batch stays valid; any other chunk, until the next
   * call.
   */
  @Nullable T next();

  @Override
  default void close() {}
}
