package io.halite.planner.leaves;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ScalarFunction;
import io.halite.type.DataType;

/**
 * A nested value with NULL in each field outside a shape. It stands in for the whole value where
 * that must keep its type, though only those fields will be looked at.
 */
record Masked(DataType shape) implements ScalarFunction {
  @Override
  public String name() {
    return "USED_FIELDS";
  }

  @Override
  public Evaluator compile(Expr.Call call) {
    return Evaluators.compile(Shapes.convert(Shapes.convert(call.argument(0), shape), call.type()));
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return false;
  }
}
