package io.halite.engine.expr.kernel;

import io.halite.engine.vector.Vector;

/** A function over whole vectors. It must not fail because of what a NULL position holds. */
@FunctionalInterface
public interface Kernel {
  /**
   * Each argument is flat or constant, and at least one is flat. A strict function never sees a
   * constant NULL.
   */
  Vector apply(Vector[] arguments, int size);
}
