package io.halite.verify;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.summary.Estimate;
import io.halite.planner.logical.Lists;
import io.halite.planner.lower.Operators;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds which of a plan's columns an index may change, because they come from estimates. */
final class Estimates {
  /**
   * Where a column comes from.
   *
   * @param estimate the one whose value it is; null if it is exact, or computed from estimates
   */
  record Origin(boolean isExact, @Nullable Estimate estimate) {
    static final Origin EXACT = new Origin(true, null);
    static final Origin COMPUTED = new Origin(false, null);
  }

  private Estimates() {}

  static boolean areIn(Plan plan) {
    return Operators.expressions(plan).stream()
            .anyMatch(expression -> Exprs.contains(expression, Estimates::isOne))
        || plan.inputs().stream().anyMatch(Estimates::areIn);
  }

  /** One for each column; null if an estimate may decide which rows there are. */
  static @Nullable List<Origin> origins(Plan plan) {
    if (!areIn(plan)) {
      return Collections.nCopies(plan.types().size(), Origin.EXACT);
    }
    List<Origin> inner = plan instanceof Plan.Unary unary ? origins(unary.input()) : null;
    if (inner == null) {
      return null;
    }
    if (plan instanceof Plan.Project project) {
      return Lists.map(project.expressions(), expression -> origin(expression, inner));
    }
    boolean keepsRows =
        plan instanceof Plan.Filter filter
            ? filter.conjuncts().stream().allMatch(each -> origin(each, inner).isExact)
            : plan instanceof Plan.Sort sort && sort.limit() == Long.MAX_VALUE;
    return keepsRows ? inner : null;
  }

  /** A plan that has origins, with one of its limits in place of each estimate that is a column. */
  static Plan atLimit(Plan plan, Estimate.Side side) {
    if (plan instanceof Plan.Project project) {
      return new Plan.Project(
          atLimit(project.input(), side),
          Lists.map(
              project.expressions(),
              expression ->
                  expression instanceof Expr.Call call && call.function() instanceof Estimate one
                      ? new Expr.Call(one.side(side), call.arguments(), call.type())
                      : expression));
    }
    if (plan instanceof Plan.Filter filter) {
      return new Plan.Filter(atLimit(filter.input(), side), filter.conjuncts());
    }
    return plan instanceof Plan.Sort sort && areIn(plan) ? atLimit(sort.input(), side) : plan;
  }

  static List<Integer> exactColumns(List<Origin> origins) {
    return IntStream.range(0, origins.size()).filter(i -> origins.get(i).isExact).boxed().toList();
  }

  private static Origin origin(Expr expression, List<Origin> inputs) {
    if (expression instanceof Expr.ColumnRef column) {
      return inputs.get(column.index());
    }
    if (!(expression instanceof Expr.Call call)) {
      return Origin.EXACT;
    }
    if (!call.arguments().stream().allMatch(argument -> origin(argument, inputs).isExact)) {
      return Origin.COMPUTED;
    }
    return call.function() instanceof Estimate one ? new Origin(false, one) : Origin.EXACT;
  }

  private static boolean isOne(Expr expression) {
    return expression instanceof Expr.Call call && call.function() instanceof Estimate;
  }
}
