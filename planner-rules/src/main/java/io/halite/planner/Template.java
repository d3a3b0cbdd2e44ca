package io.halite.planner;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr.Literal;
import io.halite.planner.BoundQuery.LayoutUse;
import io.halite.planner.lower.OpenPlan;
import io.halite.planner.route.RouteGuard;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan with its filters' values left open, and what must be as it was in the run that made it.
 */
final class Template {
  final OpenPlan plan;
  final List<LayoutUse> layouts;
  final RouteGuard guard;
  final String verdicts;

  /** The same object in templates whose guards {@link RouteGuard#asksAs ask alike}. */
  final Object family;

  private final @Nullable Constraint[] constraints;

  /** By index, the parameters whose values are in the plan. */
  private final Map<Integer, Literal> fixed;

  Template(
      OpenPlan plan,
      List<LayoutUse> layouts,
      RouteGuard guard,
      String verdicts,
      Object family,
      @Nullable Constraint[] constraints,
      Map<Integer, Literal> fixed) {
    this.plan = plan;
    this.layouts = layouts;
    this.guard = guard;
    this.verdicts = verdicts;
    this.family = family;
    this.constraints = constraints;
    this.fixed = fixed;
  }

  /** Whether a run, whose open filters have these constraints, differs only in what they allow. */
  boolean asksTheSame(Binding run, @Nullable Constraint[] others) {
    for (int i = 0; i < constraints.length; i++) {
      if (!isAlike(constraints[i], others[i])) {
        return false;
      }
    }
    return fixed.isEmpty()
        || fixed.entrySet().stream()
            .allMatch(value -> value.getValue().equals(run.apply(value.getKey())));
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
