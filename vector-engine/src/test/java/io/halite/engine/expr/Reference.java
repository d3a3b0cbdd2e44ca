package io.halite.engine.expr;

import io.halite.engine.expr.value.Decimals;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Evaluates logic, comparisons, arithmetic and casts a row at a time, as plainly as it can. */
final class Reference {
  /** The outcome of an expression that raises an error. */
  static final Object FAILS = "fails";

  private Reference() {}

  static Object outcome(Expr expr, List<Object> row) {
    if (!(expr instanceof Expr.Call call)) {
      return expr instanceof Expr.ColumnRef column ? row.get(column.index()) : Exprs.valueOf(expr);
    }
    List<Object> values = new ArrayList<>();
    call.arguments().forEach(argument -> values.add(outcome(argument, row)));
    if (call.function() instanceof Logic logic) {
      return logic(logic, values);
    } else if (call.function() == Comparison.IN) {
      Object value = values.remove(0);
      values.replaceAll(candidate -> compare(Comparison.EQUAL, value, candidate));
      return logic(Logic.OR, values);
    } else if (call.function() instanceof Comparison comparison) {
      return compare(comparison, values.get(0), values.get(1));
    } else if (values.contains(FAILS) || values.contains(null)) {
      return values.contains(FAILS) ? FAILS : null;
    }
    try {
      return strict(call, values);
    } catch (HaliteException | ArithmeticException e) {
      return call.function() == Cast.TRY_CAST ? null : FAILS;
    }
  }

  private static Object strict(Expr.Call call, List<Object> values) {
    DataType type = call.type();
    if (call.function() instanceof Cast) {
      return Cast.convert(values.get(0), call.argument(0).type(), type);
    }
    if (call.function() instanceof Arithmetic operation) {
      int last = values.size() - 1;
      return type.isFloating()
          ? floating(operation, (Double) values.get(0), (Double) values.get(last), type)
          : Decimals.fit(
              exact(
                  operation,
                  JavaValues.toBigDecimal(values.get(0), call.argument(0).type()),
                  JavaValues.toBigDecimal(values.get(last), call.argument(last).type())),
              type);
    }
    List<Expr> literals = new ArrayList<>();
    values.forEach(
        value -> literals.add(Exprs.literal(value, call.argument(literals.size()).type())));
    return Evaluators.evaluate(new Expr.Call(call.function(), literals, type));
  }

  private static BigDecimal exact(Arithmetic operation, BigDecimal left, BigDecimal right) {
    return switch (operation) {
      case ADD -> left.add(right);
      case SUBTRACT -> left.subtract(right);
      case MULTIPLY -> left.multiply(right);
      case DIVIDE, INTEGER_DIVIDE -> left.divide(right, 0, RoundingMode.DOWN);
      case MODULO -> left.remainder(right);
      case NEGATE -> left.negate();
    };
  }

  private static Object floating(Arithmetic operation, double left, double right, DataType type) {
    double result =
        switch (operation) {
          case ADD -> left + right;
          case SUBTRACT -> left - right;
          case MULTIPLY -> left * right;
          case DIVIDE, INTEGER_DIVIDE -> left / right;
          case MODULO -> left % right;
          case NEGATE -> -left;
        };
    result = type.equals(DataType.FLOAT) ? (float) result : result;
    boolean byZero =
        right == 0 && (operation == Arithmetic.DIVIDE || operation == Arithmetic.MODULO);
    boolean overflows = Double.isFinite(left) && Double.isFinite(right) && !Double.isFinite(result);
    return byZero || overflows ? FAILS : result;
  }

  private static Object compare(Comparison comparison, Object left, Object right) {
    if (FAILS.equals(left) || FAILS.equals(right)) {
      return FAILS;
    } else if (comparison != Comparison.IS_NOT_DISTINCT && (left == null || right == null)) {
      return null;
    }
    int order = Values.compare(left, right);
    return flag(
        switch (comparison) {
          case EQUAL, IN, IS_NOT_DISTINCT -> order == 0;
          case NOT_EQUAL -> order != 0;
          case LESS -> order < 0;
          case LESS_OR_EQUAL -> order <= 0;
          case GREATER -> order > 0;
          case GREATER_OR_EQUAL -> order >= 0;
        });
  }

  private static Object logic(Logic logic, List<Object> values) {
    Object first = values.get(0);
    if (FAILS.equals(first) && logic != Logic.AND && logic != Logic.OR) {
      return logic == Logic.UNLESS_REJECTED ? flag(true) : FAILS;
    }
    return switch (logic) {
      case AND, OR -> {
        Object deciding = flag(logic == Logic.OR);
        yield values.contains(deciding)
            ? deciding
            : values.contains(FAILS)
                ? FAILS
                : values.contains(null) ? null : flag(logic == Logic.AND);
      }
      case NOT -> first == null ? null : flag(first.equals(0L));
      case IS_TRUE, UNLESS_REJECTED -> flag(flag(true).equals(first));
      case IS_NOT_TRUE -> flag(!flag(true).equals(first));
      case IS_FALSE -> flag(flag(false).equals(first));
      case IS_NOT_FALSE -> flag(!flag(false).equals(first));
      case IS_NULL -> flag(first == null);
      case IS_NOT_NULL -> flag(first != null);
      case CASE -> values.get(flag(true).equals(first) ? 1 : 2);
      case COALESCE -> first == null ? values.get(1) : first;
    };
  }

  private static Object flag(boolean value) {
    return value ? 1L : 0L;
  }
}
