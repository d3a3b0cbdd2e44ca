package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.kernel.ExactKernels;
import io.halite.engine.expr.kernel.FloatingKernels;
import io.halite.engine.expr.kernel.FloatingKernels.Operation;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.value.Decimals;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on numbers. With an exact result, the arguments may be of any exact types, and only
 * the result can overflow. With a floating result, they have its type.
 */
public enum Arithmetic implements ScalarFunction {
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** Its result is floating. */
  DIVIDE,
  /** Truncates towards zero; its result is exact. */
  INTEGER_DIVIDE,
  /** Has the sign of the dividend. */
  MODULO,
  NEGATE;

  /** A call, with the casts that a floating result needs. */
  public Call call(DataType type, Expr... arguments) {
    List<Expr> fitted = new ArrayList<>(arguments.length);
    for (Expr argument : arguments) {
      fitted.add(type.isFloating() ? Exprs.cast(argument, type) : argument);
    }
    return new Call(this, fitted, type);
  }

  @Override
  public Evaluator compile(Call call) {
    DataType type = call.type();
    return type.isFloating()
        ? Evaluators.of(call(type, call.arguments().toArray(new Expr[0])), floating(type))
        : Evaluators.of(call, exact(call));
  }

  private Kernel floating(DataType type) {
    return switch (this) {
      case ADD -> FloatingKernels.of(Operation.ADD, type);
      case SUBTRACT -> FloatingKernels.of(Operation.SUBTRACT, type);
      case MULTIPLY -> FloatingKernels.of(Operation.MULTIPLY, type);
      case DIVIDE, INTEGER_DIVIDE -> FloatingKernels.of(Operation.DIVIDE, type);
      case MODULO -> FloatingKernels.of(Operation.MODULO, type);
      case NEGATE -> Kernels.doubles(value -> -value);
    };
  }

  private Kernel exact(Call call) {
    DataType left = call.argument(0).type();
    DataType right = call.argument(call.arguments().size() - 1).type();
    Function<BigDecimal, Object> fit = number -> Decimals.fit(number, call.type());
    return switch (this) {
      case ADD -> ExactKernels.add(left, right, 1, call.type(), fit);
      case SUBTRACT -> ExactKernels.add(left, right, -1, call.type(), fit);
      case MULTIPLY -> ExactKernels.multiply(left, right, call.type(), fit);
      case DIVIDE, INTEGER_DIVIDE -> ExactKernels.divide(left, right, false, call.type());
      case MODULO -> ExactKernels.divide(left, right, true, call.type());
      case NEGATE -> ExactKernels.rescale(left, -1, call.type());
    };
  }

  @Override
  public boolean canFail(Call call) {
    if (call.type().isFloating() && (this == NEGATE || this == MODULO)) {
      return this == MODULO && divisor(call) == null;
    }
    BigDecimal magnitude = magnitude(call);
    return magnitude == null || !Magnitudes.fits(magnitude, call.type());
  }

  @Override
  public @Nullable BigDecimal magnitude(Call call) {
    BigDecimal left = Magnitudes.of(call.argument(0));
    BigDecimal exact =
        switch (this) {
          case ADD, SUBTRACT -> left.add(Magnitudes.of(call.argument(1)));
          case MULTIPLY -> left.multiply(Magnitudes.of(call.argument(1)));
          case NEGATE -> left;
          case MODULO -> divisor(call);
          case DIVIDE, INTEGER_DIVIDE -> {
            BigDecimal divisor = divisor(call);
            yield divisor == null ? null : left.divide(divisor, MathContext.DECIMAL128);
          }
        };
    return exact == null ? null : Magnitudes.rounded(exact, call.type());
  }

  /** The absolute value of a divisor that is known not to be zero. */
  private static @Nullable BigDecimal divisor(Call call) {
    if (call.argument(1) instanceof Expr.Literal literal && literal.value() != null) {
      BigDecimal magnitude =
          literal.type().isFloating()
              ? Magnitudes.of(literal)
              : Decimals.toBigDecimal(literal.value(), literal.type().scale()).abs();
      return magnitude.signum() == 0 ? null : magnitude;
    }
    return null;
  }
}
