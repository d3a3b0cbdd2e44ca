package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.Literal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Conditions as sets of values, and back. */
public final class Constraints {
  private Constraints() {}

  /** A condition that is true on exactly the rows where the expression is one of the values. */
  public record Constraint(Expr expression, ValueSet values) {}

  /** Null unless the condition only compares one deterministic expression with literals. */
  public static @Nullable Constraint of(Expr condition) {
    Constraint constraint = where(true, condition);
    return constraint == null
            || constraint.expression instanceof Expr.ColumnRef
            || Exprs.isDeterministic(constraint.expression)
        ? constraint
        : null;
  }

  /**
   * As {@link #of}, but of a bare column where a function of one keeps order: a condition on {@code
   * YEAR(day)} is one on {@code day}.
   */
  public static @Nullable Constraint unwrapped(Expr condition) {
    Constraint constraint = of(condition);
    return constraint == null ? null : Preimages.innermostExact(constraint);
  }

  /** For some columns, the values outside which the conjuncts are not all true. */
  public static Map<Integer, ValueSet> byColumn(List<Expr> conjuncts) {
    Map<Integer, ValueSet> columns = new HashMap<>();
    for (Expr conjunct : conjuncts) {
      implied(conjunct)
          .forEach((column, values) -> columns.merge(column, values, ValueSet::intersect));
    }
    return columns;
  }

  private static Map<Integer, ValueSet> implied(Expr condition) {
    Constraint exact = of(condition);
    Constraint loose = exact == null ? Preimages.ofPrefix(condition) : Preimages.innermost(exact);
    if (loose != null && loose.expression instanceof Expr.ColumnRef column) {
      return Map.of(column.index(), loose.values);
    }
    if (Exprs.isCall(condition, Logic.AND)) {
      return byColumn(((Call) condition).arguments());
    }
    // A row on which the OR would fail must be read, even if the OR cannot be true there.
    if (!Exprs.isCall(condition, Logic.OR) || Exprs.canFail(condition)) {
      return Map.of();
    }
    List<Expr> alternatives = ((Call) condition).arguments();
    Map<Integer, List<ValueSet>> sets = new HashMap<>();
    for (Expr alternative : alternatives) {
      implied(alternative)
          .forEach(
              (column, values) ->
                  sets.computeIfAbsent(column, key -> new ArrayList<>()).add(values));
    }
    Map<Integer, ValueSet> columns = new HashMap<>();
    sets.forEach(
        (column, values) -> {
          if (values.size() == alternatives.size()) {
            columns.put(column, combine(values, false));
          }
        });
    return columns;
  }

  /** A condition that is true exactly where the expression is one of the values. */
  public static Expr toExpr(Expr expression, ValueSet values) {
    if (values.equals(ValueSet.ALL)) {
      return Exprs.TRUE;
    }
    List<Expr> alternatives = new ArrayList<>();
    List<Expr> points = new ArrayList<>();
    for (int i = 0; i < values.rangeCount(); i++) {
      ValueSet.Range range = values.rangeAt(i);
      Literal low = new Literal(range.low(), expression.type());
      Literal high = new Literal(range.high(), expression.type());
      if (range.isPoint()) {
        points.add(low);
        continue;
      }
      List<Expr> ends = new ArrayList<>();
      if (low.value() != null) {
        Comparison above = range.includesLow() ? Comparison.GREATER_OR_EQUAL : Comparison.GREATER;
        ends.add(Exprs.test(above, expression, low));
      }
      if (high.value() != null) {
        Comparison below = range.includesHigh() ? Comparison.LESS_OR_EQUAL : Comparison.LESS;
        ends.add(Exprs.test(below, expression, high));
      }
      alternatives.add(ends.isEmpty() ? Exprs.isNotNull(expression) : Exprs.and(ends));
    }
    alternatives.add(Exprs.in(expression, points));
    alternatives.add(values.hasNull() ? Exprs.isNull(expression) : Exprs.FALSE);
    return Exprs.or(alternatives);
  }

  /** Where the condition has the given truth value; NULL has neither. */
  private static @Nullable Constraint where(boolean truth, Expr condition) {
    if (condition instanceof Expr.ColumnRef) {
      return new Constraint(condition, ValueSet.of(List.of(truth ? 1L : 0L)));
    }
    if (!(condition instanceof Call call)) {
      return null;
    }
    if (call.function() instanceof Comparison comparison) {
      return compared(truth, comparison, call);
    }
    if (call.function() instanceof Membership membership) {
      return orElse(truth, new Constraint(call.argument(0), membership.values()));
    }
    if (!(call.function() instanceof Logic logic)) {
      return null;
    }
    Expr first = call.argument(0);
    return switch (logic) {
      case AND, OR -> connected(truth, call.arguments(), truth == (logic == Logic.AND));
      case NOT -> where(!truth, first);
      case IS_TRUE, IS_NOT_TRUE -> orElse(truth == (logic == Logic.IS_TRUE), where(true, first));
      case IS_FALSE, IS_NOT_FALSE ->
          orElse(truth == (logic == Logic.IS_FALSE), where(false, first));
      case IS_NULL, IS_NOT_NULL ->
          orElse(truth == (logic == Logic.IS_NULL), new Constraint(first, ValueSet.NULL));
      case CASE, COALESCE, UNLESS_REJECTED -> null;
    };
  }

  /** The constraint itself, or else its complement. */
  private static @Nullable Constraint orElse(boolean itself, @Nullable Constraint constraint) {
    return itself || constraint == null
        ? constraint
        : new Constraint(constraint.expression, constraint.values.complement());
  }

  private static @Nullable Constraint connected(boolean truth, List<Expr> operands, boolean all) {
    Expr expression = null;
    List<ValueSet> sets = new ArrayList<>();
    for (Expr operand : operands) {
      Constraint part = where(truth, operand);
      if (part == null || (expression != null && !expression.equals(part.expression))) {
        return null;
      }
      expression = part.expression;
      sets.add(part.values);
    }
    return expression == null ? null : new Constraint(expression, combine(sets, all));
  }

  /** By halves, since one at a time is quadratic. */
  private static ValueSet combine(List<ValueSet> sets, boolean intersect) {
    if (sets.size() == 1) {
      return sets.get(0);
    }
    ValueSet left = combine(sets.subList(0, sets.size() / 2), intersect);
    ValueSet right = combine(sets.subList(sets.size() / 2, sets.size()), intersect);
    return intersect ? left.intersect(right) : left.union(right);
  }

  private static @Nullable Constraint compared(boolean truth, Comparison comparison, Call call) {
    Expr expression = call.argument(0);
    if (expression instanceof Literal) {
      return comparison == Comparison.IN || call.argument(1) instanceof Literal
          ? null
          : where(truth, Exprs.test(comparison.mirrored(), call.argument(1), expression));
    }
    List<Object> values = new ArrayList<>(call.arguments().size());
    boolean hasNull = false;
    for (int i = 1; i < call.arguments().size(); i++) {
      if (!(call.argument(i) instanceof Literal literal)) {
        return null;
      } else if (literal.value() == null) {
        hasNull = true;
      } else {
        values.add(literal.value());
      }
    }
    if (comparison == Comparison.IS_NOT_DISTINCT) {
      return orElse(truth, new Constraint(expression, ValueSet.of(values).withNull(hasNull)));
    }
    if (values.isEmpty() || (hasNull && !truth)) {
      return new Constraint(expression, ValueSet.NONE);
    }
    ValueSet holds = holding(comparison, values.toArray());
    return new Constraint(expression, truth ? holds : holds.complement().withNull(false));
  }

  /** Where a comparison with these values is true. There is at least one, and none is null. */
  static ValueSet holding(Comparison comparison, Object[] values) {
    Object value = values[0];
    return switch (comparison) {
      case EQUAL, IN, IS_NOT_DISTINCT -> ValueSet.ofArray(values);
      case NOT_EQUAL -> ValueSet.ofArray(values).complement().withNull(false);
      case LESS -> ValueSet.range(null, false, value, false);
      case LESS_OR_EQUAL -> ValueSet.range(null, false, value, true);
      case GREATER -> ValueSet.range(value, false, null, false);
      case GREATER_OR_EQUAL -> ValueSet.range(value, true, null, false);
    };
  }
}
