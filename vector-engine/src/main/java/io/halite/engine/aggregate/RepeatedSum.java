package io.halite.engine.aggregate;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;

/** The sum of so many equal doubles. As a sum does, it becomes infinite where a product fails. */
enum RepeatedSum implements ScalarFunction {
  REPEATED_SUM;

  static Expr of(Expr value, Expr count) {
    DataType type = DataType.DOUBLE;
    return Exprs.call(REPEATED_SUM, type, Exprs.cast(value, type), Exprs.cast(count, type));
  }

  @Override
  public Evaluator compile(Expr.Call call) {
    return Evaluators.of(call, RepeatedSum::multiply);
  }

  private static Vector multiply(Vector[] arguments, int size) {
    DoubleVector values = (DoubleVector) arguments[0].flatten();
    DoubleVector counts = (DoubleVector) arguments[1].flatten();
    double[] sums = new double[size];
    for (int row = 0; row < size; row++) {
      sums[row] = values.values()[row] * counts.values()[row];
    }
    return new DoubleVector(sums, Nulls.either(values.nulls(), counts.nulls(), size), size);
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return false;
  }
}
