package io.halite.planner.logical;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.plan.WindowCall;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** Hands out the ids of one query's columns, from zero. */
public final class ColumnIds {
  private int next;

  public ColumnRef next(DataType type) {
    return new ColumnRef(next++, type);
  }

  /** The first of so many consecutive ids. */
  public int reserve(int count) {
    next += count;
    return next - count;
  }

  /** A new column for each expression's values. */
  public List<ColumnRef> like(List<? extends Expr> expressions) {
    List<ColumnRef> columns = new ArrayList<>(expressions.size());
    expressions.forEach(expression -> columns.add(next(expression.type())));
    return columns;
  }

  public Output<Expr> output(Expr expression) {
    return new Output<>(next(expression.type()), expression);
  }

  public Output<AggregateCall> output(AggregateCall call) {
    return new Output<>(next(call.function().resultType()), call);
  }

  public Output<WindowCall> output(WindowCall call) {
    return new Output<>(next(call.type()), call);
  }
}
