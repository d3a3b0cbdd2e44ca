package io.halite.engine.expr;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;

/** A compiled expression. It may remember work between batches, so each thread compiles its own. */
public interface Evaluator {
  Vector evaluate(Batch input);
}
