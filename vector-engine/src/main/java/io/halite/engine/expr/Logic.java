package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.kernel.NestedKernel;
import io.halite.engine.expr.kernel.Selections;
import io.halite.engine.vector.LongVector;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Three-valued logic and choices. None raises an error of an operand that a row does not need. */
public enum Logic implements ScalarFunction {
  /** Of any number of operands. One that is false hides the others' errors, in any order. */
  AND,
  /** Of any number of operands. One that is true hides the others' errors, in any order. */
  OR,
  NOT,
  IS_TRUE,
  IS_NOT_TRUE,
  IS_FALSE,
  IS_NOT_FALSE,
  IS_NULL,
  IS_NOT_NULL,
  /** Pairs of condition and result, then the result if none holds. */
  CASE,
  COALESCE,
  /** True where its operand is true or fails, and otherwise false. */
  UNLESS_REJECTED;

  @Override
  public Evaluator compile(Call call) {
    return switch (this) {
      case AND -> new Connective(call.arguments(), 0);
      case OR -> new Connective(call.arguments(), 1);
      case NOT -> Evaluators.of(call, Kernels.longs(value -> value ^ 1));
      case IS_TRUE -> Evaluators.of(call, truth(0, 0));
      case IS_NOT_TRUE -> Evaluators.of(call, truth(1, 1));
      case IS_FALSE -> Evaluators.of(call, truth(1, 0));
      case IS_NOT_FALSE -> Evaluators.of(call, truth(0, 1));
      case IS_NULL, IS_NOT_NULL -> Evaluators.of(call, nullTest(this == IS_NOT_NULL));
      case CASE -> Choice.ofCase(call);
      case COALESCE -> Choice.ofCoalesce(call);
      case UNLESS_REJECTED -> {
        Operand condition = new Operand(Exprs.test(IS_TRUE, call.argument(0)));
        yield input -> condition.attempt(input, 1L, (error, row) -> {});
      }
    };
  }

  private static NestedKernel nullTest(boolean reversed) {
    return (arguments, size) -> Selections.nullFlags(arguments[0], reversed);
  }

  private static Kernel truth(long flip, long ofNull) {
    return (arguments, size) -> {
      LongVector input = (LongVector) arguments[0];
      long[] results = new long[size];
      for (int row = 0; row < size; row++) {
        results[row] = input.isNull(row) ? ofNull : input.values()[row] ^ flip;
      }
      return new LongVector(results, null, size);
    };
  }

  @Override
  public boolean canFail(Call call) {
    return false;
  }

  @Override
  public boolean isStrict() {
    return this == NOT;
  }

  @Override
  public @Nullable BigDecimal magnitude(Call call) {
    if (this != CASE && this != COALESCE) {
      return null;
    }
    BigDecimal largest = BigDecimal.ZERO;
    for (Expr argument : call.arguments()) {
      if (argument.type().equals(call.type())) {
        largest = largest.max(Magnitudes.of(argument));
      }
    }
    return largest;
  }
}
