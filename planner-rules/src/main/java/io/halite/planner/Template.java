package io.halite.planner;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Literal;
import io.halite.planner.BoundQuery.LayoutUse;
import io.halite.planner.lower.OpenPlan;
import io.halite.planner.route.RouteGuard;
import io.halite.planner.route.Verdicts;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan with its filters' values left open. It suits the runs that fit its family and have its
 * verdicts.
 */
record Template(OpenPlan plan, List<LayoutUse> layouts, Family family, Verdicts verdicts) {
  /**
   * What a plan depends on in an open filter.
   *
   * @param isPoints single values and ranges may be cheapest in different layouts
   */
  record Filter(Expr expression, boolean isPoints) {
    static @Nullable Filter of(@Nullable Constraint constraint) {
      return constraint == null
          ? null
          : new Filter(constraint.expression(), constraint.values().isPoints());
    }

    @SuppressWarnings("ReferenceEquality") // Usually one object, which spares comparing records.
    boolean describes(Constraint constraint) {
      return isPoints == constraint.values().isPoints()
          && (expression == constraint.expression() || expression.equals(constraint.expression()));
    }
  }

  /**
   * The runs whose verdicts one guard can give.
   *
   * @param filters by number; null for one that is no {@link Constraint}
   * @param fixed by index, the parameters whose values are in the plans; null for the others
   */
  record Family(RouteGuard guard, @Nullable Filter[] filters, @Nullable Literal[] fixed) {
    static Family of(RouteGuard guard, @Nullable Constraint[] open, @Nullable Literal[] fixed) {
      return new Family(guard, Arrays.stream(open).map(Filter::of).toArray(Filter[]::new), fixed);
    }

    boolean isCurrent(Binding run) {
      return guard.isCurrent(run.version(), run.scans());
    }

    /**
     * Whether a run, whose open filters have these constraints, differs only in what they allow.
     */
    boolean fits(Binding run, @Nullable Constraint[] open) {
      for (int i = 0; i < filters.length; i++) {
        Filter filter = filters[i];
        Constraint constraint = open[i];
        if (constraint == null ? filter != null : filter == null || !filter.describes(constraint)) {
          return false;
        }
      }
      for (int i = 0; i < fixed.length; i++) {
        if (fixed[i] != null && !fixed[i].equals(run.apply(i))) {
          return false;
        }
      }
      return isCurrent(run);
    }

    /** Whether another, which is as current, takes the same runs and gives the same verdicts. */
    boolean canStandFor(Family other) {
      return Arrays.equals(filters, other.filters)
          && Arrays.equals(fixed, other.fixed)
          && guard.asksAs(other.guard);
    }
  }
}
