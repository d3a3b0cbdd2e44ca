package io.halite.planner.logical;

import io.halite.engine.expr.Expr;
import java.util.List;

/** Expressions over the rows of a block. */
public record Select(Block block, List<Expr> fields) {
  /** All of a relation's columns. */
  public static Select of(Relation relation) {
    return new Select(Block.of(relation), List.copyOf(relation.columns()));
  }

  /** A relation that computes the fields, so that nothing above it moves or repeats them. */
  public Relation materialize(ColumnIds ids) {
    return new Relation.Union(List.of(this), ids.like(fields));
  }
}
