package io.halite.engine.expr;

import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A function that expressions call, and what the planner may assume of it. */
public interface ScalarFunction extends Serializable {
  /** Stored fingerprints contain this name, so it never changes. */
  String name();

  /** What EXPLAIN calls it. */
  default String title() {
    return name();
  }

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

  /** A number that no finite result exceeds in absolute value, if one is known beside the type. */
  default @Nullable BigDecimal magnitude(Expr.Call call) {
    return null;
  }
}
