package io.halite.engine.expr;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import java.util.List;

/** Expressions compiled for one thread. */
public final class Projection {
  private final Evaluator[] evaluators;

  public Projection(List<Expr> expressions) {
    evaluators = new Evaluator[expressions.size()];
    for (int i = 0; i < evaluators.length; i++) {
      evaluators[i] = Evaluators.compile(expressions.get(i));
    }
  }

  /** A column for each expression. */
  public Batch apply(Batch input) {
    Vector[] columns = new Vector[evaluators.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = evaluators[i].evaluate(input);
    }
    return new Batch(columns, input.size());
  }
}
