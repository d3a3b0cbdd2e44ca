package io.halite.engine.exec;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.function.UnaryOperator;

/**
 * A streaming step of a pipeline. One thread at a time applies it to one split after another, so it
 * may remember work between them.
 *
 * <p>A step that has nothing to yield yet returns an empty batch, whose columns may be missing,
 * rather than reading on. That keeps every call short, and so a cancellation prompt.
 */
public interface Operator {
  /** Closing the result closes the input. */
  Cursor<Batch> apply(Cursor<Batch> input);

  /**
   * The operator that turns each batch with rows into one other, or several if that is too large.
   */
  static Operator map(UnaryOperator<Batch> function) {
    return input -> new SmallerBatches(input, function);
  }
}
