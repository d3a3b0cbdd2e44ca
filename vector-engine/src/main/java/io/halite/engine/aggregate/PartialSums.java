package io.halite.engine.aggregate;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.expr.kernel.ExactKernels;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.util.function.Function;

/**
 * Arithmetic that gives a state of a {@link Sum}. Like adding up the rows, it never fails: an exact
 * state may have any number of digits, since later rows may cancel it, and a double may be
 * infinite.
 */
public enum PartialSums implements ScalarFunction {
  PLUS,
  MINUS,
  TIMES;

  /** {@code state} is a sum's state type, with a scale that rounds nothing. Only TIMES floats. */
  public Expr call(DataType state, Expr left, Expr right) {
    return state.isFloating()
        ? Exprs.call(this, state, Exprs.cast(left, state), Exprs.cast(right, state))
        : Exprs.call(this, state, left, right);
  }

  @Override
  public Evaluator compile(Expr.Call call) {
    return Evaluators.of(call, call.type().isFloating() ? PartialSums::multiply : exact(call));
  }

  private Kernel exact(Expr.Call call) {
    DataType left = call.argument(0).type();
    DataType right = call.argument(1).type();
    DataType state = call.type();
    Function<BigDecimal, Object> anyDigits =
        number -> Values.unscaled(number.setScale(state.scale()).unscaledValue());
    return switch (this) {
      case PLUS -> ExactKernels.add(left, right, 1, state, anyDigits);
      case MINUS -> ExactKernels.add(left, right, -1, state, anyDigits);
      case TIMES -> ExactKernels.multiply(left, right, state, anyDigits);
    };
  }

  private static Vector multiply(Vector[] arguments, int size) {
    DoubleVector left = (DoubleVector) arguments[0].flatten();
    DoubleVector right = (DoubleVector) arguments[1].flatten();
    double[] products = new double[size];
    for (int row = 0; row < size; row++) {
      products[row] = left.values()[row] * right.values()[row];
    }
    return new DoubleVector(products, Nulls.either(left.nulls(), right.nulls(), size), size);
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return false;
  }
}
