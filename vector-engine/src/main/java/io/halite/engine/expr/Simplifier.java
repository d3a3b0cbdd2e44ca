package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.Literal;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Rewrites an expression to a canonical form with the same value on every row, and no new error.
 * Operands are ordered by column number among other things, so simplify again after renumbering.
 */
public final class Simplifier {
  private Simplifier() {}

  public static Expr simplify(Expr expr) {
    return Exprs.transform(expr, Simplifier::step);
  }

  /** Puts in each parameter's value, cast to the parameter's type, and simplifies. */
  public static Expr bind(Expr expr, IntFunction<Literal> parameters) {
    return Exprs.transform(
        expr,
        part ->
            part instanceof Expr.Parameter parameter
                ? withValues(parameter, parameters)
                : step(part));
  }

  /** The same without simplifying. */
  public static Expr withValues(Expr expr, IntFunction<Literal> parameters) {
    if (expr instanceof Expr.Parameter parameter) {
      return Exprs.cast(parameters.apply(parameter.index()), parameter.type());
    }
    return expr instanceof Call
        ? Exprs.mapArguments(expr, part -> withValues(part, parameters))
        : expr;
  }

  /** Simplifies one call whose arguments are simple already. */
  static Expr step(Expr expr) {
    if (!(expr instanceof Call call)) {
      return expr;
    }
    ScalarFunction function = call.function();
    boolean allLiterals = true;
    boolean anyNull = false;
    for (Expr argument : call.arguments()) {
      allLiterals &= argument instanceof Literal;
      anyNull |= argument instanceof Literal literal && literal.value() == null;
    }
    if (allLiterals && function.isDeterministic()) {
      return fold(call);
    }
    if (anyNull && function.isStrict() && call.arguments().stream().noneMatch(Exprs::canFail)) {
      return Exprs.nullOf(call.type());
    }
    if (function instanceof Logic logic) {
      return LogicSimplifier.simplify(logic, call);
    } else if (function instanceof Comparison comparison) {
      return comparison == Comparison.IN ? in(call) : comparison(comparison, call);
    } else if (function instanceof Cast) {
      return cast(call);
    } else if (function == IntervalFunction.ADD_INTERVAL) {
      return IntervalFunction.simplifyAddition(call);
    }
    boolean commutes = function == Arithmetic.ADD || function == Arithmetic.MULTIPLY;
    return commutes && isReversed(call)
        ? Exprs.call(function, call.type(), call.argument(1), call.argument(0))
        : call;
  }

  /** A constant that fails stays, since no row may reach it. */
  private static Expr fold(Call call) {
    try {
      return new Literal(Evaluators.evaluate(call), call.type());
    } catch (HaliteException e) {
      return call;
    }
  }

  private static boolean isReversed(Call call) {
    return ExprOrder.compare(call.argument(0), call.argument(1)) > 0;
  }

  private static Expr comparison(Comparison comparison, Call call) {
    if (isReversed(call)) {
      return step(Exprs.test(comparison.mirrored(), call.argument(1), call.argument(0)));
    }
    if (!(call.argument(1) instanceof Literal literal)) {
      return call;
    }
    if (literal.value() == null) {
      return comparison.isOperator() ? call : step(Exprs.isNull(call.argument(0)));
    }
    Expr unwrapped = Unwrapping.comparison(comparison, call.argument(0), literal.value());
    return unwrapped == null ? call : unwrapped;
  }

  private static Expr in(Call call) {
    List<Expr> candidates =
        ExprOrder.distinct(call.arguments().subList(1, call.arguments().size()));
    if (candidates.size() == 1) {
      return step(Exprs.equal(call.argument(0), candidates.get(0)));
    }
    Expr unwrapped = Unwrapping.in(call.argument(0), candidates);
    if (unwrapped != null) {
      return unwrapped;
    }
    List<Expr> arguments = new ArrayList<>(candidates);
    arguments.add(0, call.argument(0));
    return new Call(Comparison.IN, arguments, DataType.BOOLEAN);
  }

  private static Expr cast(Call call) {
    Expr operand = call.argument(0);
    if (operand.type().equals(call.type())) {
      return operand;
    }
    if (Exprs.isCall(operand, Cast.CAST)) {
      Expr inner = ((Call) operand).argument(0);
      boolean numeric = call.type().isExact() || call.type().isFloating();
      boolean sameNumber = numeric && Cast.isWidening(inner.type(), operand.type());
      boolean sameDay =
          inner.type().equals(DataType.DATE)
              && operand.type().equals(DataType.TIMESTAMP)
              && call.type().equals(DataType.DATE);
      if (sameNumber || sameDay) {
        return cast(Exprs.call(call.function(), call.type(), inner));
      }
    }
    Call strict = Exprs.call(Cast.CAST, call.type(), operand);
    return call.function() == Cast.TRY_CAST && !Cast.CAST.canFail(strict) ? strict : call;
  }
}
