package io.halite.engine.expr;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.Expr.Parameter;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of one expression with parameters, which becomes a {@link Constraint} for any values
 * with no simplifying.
 */
public final class OpenComparison {
  private final Comparison comparison;
  private final Expr subject;
  private final Expr[] operands;

  private OpenComparison(Comparison comparison, Expr subject, List<Expr> operands) {
    this.comparison = comparison;
    this.subject = subject;
    this.operands = operands.toArray(Expr[]::new);
  }

  /** Null unless the condition is one, of an expression that no value would simplify further. */
  public static @Nullable OpenComparison of(Expr condition) {
    if (!(condition instanceof Call call && call.function() instanceof Comparison comparison)
        || Exprs.contains(call.argument(0), Parameter.class::isInstance)) {
      return null;
    }
    Expr subject = Simplifier.simplify(call.argument(0));
    List<Expr> operands = call.arguments().subList(1, call.arguments().size());
    return Exprs.isConstant(subject)
            || Exprs.canFail(subject)
            || !Exprs.isDeterministic(subject)
            || Unwrapping.mayApply(subject)
            || !operands.stream().allMatch(OpenComparison::isValue)
        ? null
        : new OpenComparison(comparison, subject, operands);
  }

  private static boolean isValue(Expr operand) {
    return Exprs.isCall(operand, Cast.CAST)
        ? isValue(((Call) operand).argument(0))
        : operand instanceof Parameter || operand instanceof Literal;
  }

  /** Null if a value is NULL, or cannot be cast. */
  public @Nullable Constraint with(IntFunction<Literal> parameters) {
    Object[] values = new Object[operands.length];
    for (int i = 0; i < values.length; i++) {
      if (!(bind(operands[i], parameters) instanceof Literal literal) || literal.value() == null) {
        return null;
      }
      values[i] = literal.value();
    }
    return new Constraint(subject, Constraints.holding(comparison, values));
  }

  private static Expr bind(Expr operand, IntFunction<Literal> parameters) {
    if (operand instanceof Parameter parameter) {
      return cast(parameters.apply(parameter.index()), parameter.type());
    }
    return operand instanceof Call cast
        ? cast(bind(cast.argument(0), parameters), cast.type())
        : operand;
  }

  /** Only the value is wanted, and an integer's is the same as a BIGINT. */
  private static Expr cast(Expr value, DataType type) {
    return type.kind() == TypeKind.BIGINT && value.type().isInteger()
        ? value
        : Exprs.cast(value, type);
  }
}
