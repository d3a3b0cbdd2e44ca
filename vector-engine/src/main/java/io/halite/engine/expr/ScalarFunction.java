package io.halite.engine.expr;

import java.io.Serializable;

/** A function that expressions call, and what the planner may assume of it. */
public interface ScalarFunction extends Serializable {
  /** Stored fingerprints contain this name, so it never changes. */
  String name();

  Evaluator compile(Expr.Call call);

  /**
   * Whether this call, leaving its arguments' own failures aside, may raise an error on some row.
   */
  boolean canFail(Expr.Call call);

  /** Whether a NULL in any argument makes the result NULL. */
  default boolean isStrict() {
    return true;
  }

  default boolean isDeterministic() {
    return true;
  }
}
