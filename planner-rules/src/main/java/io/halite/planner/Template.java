package io.halite.planner;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr.Literal;
import io.halite.planner.BoundQuery.LayoutUse;
import io.halite.planner.lower.OpenPlan;
import io.halite.planner.route.RouteGuard;
import io.halite.planner.route.Verdicts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan with its filters' values left open. It suits the runs that fit its family and have its
 * verdicts.
 */
record Template(OpenPlan plan, List<LayoutUse> layouts, Family family, Verdicts verdicts) {
  /**
   * The runs whose verdicts one guard can give.
   *
   * @param constraints those of the first such run's open filters
   * @param fixed by index, the parameters whose values are in the plans
   */
  record Family(RouteGuard guard, @Nullable Constraint[] constraints, Map<Integer, Literal> fixed) {
    boolean isCurrent(Binding run) {
      return guard.isCurrent(run.version(), run.scans());
    }

    /**
     * Whether a run, whose open filters have these constraints, differs only in what they allow.
     */
    boolean fits(Binding run, @Nullable Constraint[] others) {
      return isAlike(others) && (fixed.isEmpty() || hasValuesOf(run)) && isCurrent(run);
    }

    /** Whether another, which is as current, takes the same runs and gives the same verdicts. */
    boolean canStandFor(Family other) {
      return isAlike(other.constraints) && fixed.equals(other.fixed) && guard.asksAs(other.guard);
    }

    private boolean hasValuesOf(Binding run) {
      return fixed.entrySet().stream()
          .allMatch(value -> value.getValue().equals(run.apply(value.getKey())));
    }

    private boolean isAlike(@Nullable Constraint[] others) {
      for (int i = 0; i < constraints.length; i++) {
        if (!isAlike(constraints[i], others[i])) {
          return false;
        }
      }
      return true;
    }

    /** Single values and ranges may be cheapest in different layouts. */
    @SuppressWarnings("ReferenceEquality") // Usually one object, which spares comparing records.
    private static boolean isAlike(@Nullable Constraint one, @Nullable Constraint other) {
      return (one == null || other == null)
          ? one == other
          : one.values().isPoints() == other.values().isPoints()
              && (one.expression() == other.expression()
                  || one.expression().equals(other.expression()));
    }
  }
}
