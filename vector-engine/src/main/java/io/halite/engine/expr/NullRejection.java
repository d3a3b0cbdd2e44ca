package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import java.util.BitSet;
import java.util.List;

/** What is certain of an expression on a row where some columns are all NULL. */
final class NullRejection {
  private NullRejection() {}

  static boolean isNull(Expr expr, BitSet columns) {
    if (expr instanceof Expr.ColumnRef column) {
      return columns.get(column.index());
    }
    if (!(expr instanceof Call call)) {
      return expr instanceof Expr.Literal literal && literal.value() == null;
    }
    ScalarFunction function = call.function();
    List<Expr> arguments = call.arguments();
    if (function == Comparison.IN) {
      return isNull(call.argument(0), columns);
    }
    if (function == Logic.COALESCE || function == Logic.AND || function == Logic.OR) {
      return arguments.stream().allMatch(argument -> isNull(argument, columns));
    }
    return function.isStrict()
        && arguments.stream().anyMatch(argument -> isNull(argument, columns));
  }

  /** Whether the condition cannot have the given truth value. */
  static boolean isNever(boolean truth, Expr condition, BitSet columns) {
    if (!(condition instanceof Call call && call.function() instanceof Logic logic)) {
      return condition.equals(Exprs.literal(!truth)) || isNull(condition, columns);
    }
    Expr first = call.argument(0);
    return switch (logic) {
      case AND, OR ->
          truth == (logic == Logic.AND)
              ? call.arguments().stream().anyMatch(operand -> isNever(truth, operand, columns))
              : call.arguments().stream().allMatch(operand -> isNever(truth, operand, columns));
      case NOT -> isNever(!truth, first, columns);
      case IS_TRUE, IS_NOT_TRUE ->
          truth == (logic == Logic.IS_TRUE) && isNever(true, first, columns);
      case IS_FALSE, IS_NOT_FALSE ->
          truth == (logic == Logic.IS_FALSE) && isNever(false, first, columns);
      case IS_NULL, IS_NOT_NULL -> truth == (logic == Logic.IS_NOT_NULL) && isNull(first, columns);
      case COALESCE ->
          call.arguments().stream().allMatch(operand -> isNever(truth, operand, columns));
      case CASE, UNLESS_REJECTED -> false;
    };
  }
}
