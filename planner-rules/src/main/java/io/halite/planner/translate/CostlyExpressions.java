package io.halite.planner.translate;

import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.Let;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.MathFunction;
import io.halite.engine.expr.NestedCast;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.PatternFunction;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.expr.TextFunction;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.TupleIn;
import io.halite.engine.summary.Reading;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells whether a query could spend time or memory at will on a single value. The engine tries
 * conjuncts in any order and computes whole dictionaries, so on a hidden row that would be a
 * signal.
 */
final class CostlyExpressions {
  private static final int LONGEST_LITERAL = 1024;
  private static final int MOST_GROWTH = 256;

  /** Their work is in proportion to their arguments, and their results are no larger. */
  private static final Set<ScalarFunction> CHEAP =
      Set.of(
          TextFunction.UPPER,
          TextFunction.LOWER,
          TextFunction.INITCAP,
          TextFunction.LENGTH,
          TextFunction.SUBSTRING,
          TextFunction.LEFT,
          TextFunction.RIGHT,
          TextFunction.STRPOS,
          TextFunction.CONTAINS,
          TextFunction.STARTS_WITH,
          TextFunction.ENDS_WITH,
          TextFunction.TRIM,
          TextFunction.LTRIM,
          TextFunction.RTRIM,
          TextFunction.SPLIT_PART,
          TextFunction.MD5,
          PatternFunction.LIKE,
          ArrayFunction.ELEMENT,
          ArrayFunction.ONLY_ROW,
          ArrayFunction.CARDINALITY,
          ArrayFunction.ARRAY_CONTAINS,
          ArrayFunction.GREATEST,
          ArrayFunction.LEAST,
          NestedFunction.FIELD,
          NestedFunction.MAP_VALUE,
          NestedFunction.MAP_ENTRIES);

  private static final List<Class<?>> CHEAP_KINDS =
      List.of(
          Logic.class,
          Comparison.class,
          TupleIn.class,
          Arithmetic.class,
          MathFunction.class,
          Cast.class,
          NestedCast.class,
          TimeFunction.class,
          IntervalFunction.class,
          Reading.class);

  /** Their results hold all their arguments, so a chain of them multiplies a value's size. */
  private static final Set<ScalarFunction> JOINING =
      Set.of(
          TextFunction.APPEND,
          TextFunction.CONCAT,
          TextFunction.CONCAT_WS,
          ArrayFunction.MAKE_ARRAY,
          ArrayFunction.MAKE_ROW);

  private final Set<Expr> counted = new HashSet<>();
  private double growth = 1;

  private CostlyExpressions() {}

  static boolean isAnyOf(List<Expr> expressions) {
    CostlyExpressions all = new CostlyExpressions();
    return expressions.stream().anyMatch(each -> Exprs.contains(each, all::isCostly));
  }

  private boolean isCostly(Expr part) {
    if (!(part instanceof Expr.Call call)) {
      return Exprs.valueOf(part) instanceof String text && text.length() > LONGEST_LITERAL;
    }
    ScalarFunction function = call.function();
    if (function instanceof Let let) {
      return Exprs.contains(let.body(), this::isCostly);
    }
    if (JOINING.contains(function)) {
      if (counted.add(call)) {
        growth *=
            Math.max(1, call.arguments().stream().filter(each -> !Exprs.isConstant(each)).count());
      }
      return growth > MOST_GROWTH;
    }
    return !CHEAP.contains(function)
        && CHEAP_KINDS.stream().noneMatch(kind -> kind.isInstance(function));
  }
}
