package io.halite.planner.logical;

import io.halite.engine.expr.Expr;
import java.util.List;

/**
 * A relation in a join graph. {@code on} is empty for an inner join, whose condition is the
 * block's.
 */
public record Input(Kind kind, Relation relation, List<Expr> on) {
  /**
   * How a relation joins the inputs before it. Only {@code on} sees a SEMI or ANTI input's columns.
   */
  public enum Kind {
    INNER,
    LEFT,
    SEMI,
    ANTI
  }

  public static Input inner(Relation relation) {
    return new Input(Kind.INNER, relation, List.of());
  }

  public boolean isInner() {
    return kind == Kind.INNER;
  }
}
