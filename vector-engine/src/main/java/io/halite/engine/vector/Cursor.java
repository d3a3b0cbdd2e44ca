package io.halite.engine.vector;

import java.util.function.UnaryOperator;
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

  /** Just this batch. */
  static Cursor<Batch> of(Batch batch) {
    return new Cursor<>() {
      private @Nullable Batch rest = batch;

      @Override
      public @Nullable Batch next() {
        Batch next = rest;
        rest = null;
        return next;
      }
    };
  }

  /** Each of the input's chunks, as the function turns it. Closing the result closes the input. */
  static Cursor<Chunk> map(Cursor<? extends Chunk> input, UnaryOperator<Chunk> function) {
    return new Cursor<>() {
      @Override
      public @Nullable Chunk next() {
        Chunk chunk = input.next();
        return chunk == null ? null : function.apply(chunk);
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }
}
