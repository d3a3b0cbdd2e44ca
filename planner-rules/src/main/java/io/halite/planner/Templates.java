package io.halite.planner;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.Expr.Parameter;
import io.halite.engine.plan.Source;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Lists;
import io.halite.planner.lower.OpenPlan;
import io.halite.planner.route.Route;
import io.halite.planner.route.RouteGuard;
import io.halite.planner.route.Router;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Template}s of one prepared query that indexes alone answer. A run that fits one fills
 * it in, and neither routes nor lowers. Threads share it; if two add a template at once, one of
 * those is made again later.
 */
final class Templates {
  private static final int MOST_TEMPLATES = 64;

  /** A try costs more than plain planning, so this many runs pass after one that gained nothing. */
  private static final int RUNS_BETWEEN_TRIES = 16;

  /** Templates that leave the same filters open, the oldest first: its guard remembers most. */
  private record Known(OpenFilters filters, List<Template> templates) {}

  /** Absent until indexes have answered a run, so a query that runs once pays nothing. */
  private volatile @Nullable OpenFilters filters;

  /** Soft, or an idle query would keep the metadata of segments that are long gone. */
  private volatile SoftReference<Known> known = new SoftReference<>(null);

  /** Only a hint, so a lost update does no harm. */
  private int runsToWait;

  BoundQuery bind(Binding run) {
    Known current = known.get();
    BoundQuery filled = current == null ? null : fill(current, run);
    return filled != null ? filled : plan(run);
  }

  @SuppressWarnings("ReferenceEquality") // A family is only an identity.
  private static @Nullable BoundQuery fill(Known known, Binding run) {
    @Nullable Constraint[] constraints = known.filters.constraints(run);
    Object judge = null;
    String verdicts = "";
    for (int i = 0; i < known.templates.size(); i++) {
      Template template = known.templates.get(i);
      boolean judged = judge == template.family;
      if ((!judged || verdicts.equals(template.verdicts))
          && template.asksTheSame(run, constraints)
          && template.guard.isCurrent(run.version(), run.scans())) {
        if (!judged) {
          judge = template.family;
          verdicts = verdicts(known.filters, template.guard, run, constraints);
        }
        if (verdicts.equals(template.verdicts)) {
          return new BoundQuery(template, constraints, run.scans());
        }
      }
    }
    return null;
  }

  private static String verdicts(
      OpenFilters open, RouteGuard guard, Binding run, @Nullable Constraint[] constraints) {
    return guard.readsValues()
        ? guard.verdicts(run.version(), run.scans(), constraints, open.binder(constraints, run))
        : "";
  }

  private BoundQuery plan(Binding run) {
    OpenFilters open = filters;
    if (open == null) {
      BoundQuery bound = run.plan();
      List<Route> routes = bound.pureRoutes();
      // With their filters open, two copies of a WITH item would differ, and each be computed.
      boolean shares = routes.size() > 1 && OpenPlan.sharesRows(bound.plan());
      filters = routes.isEmpty() || shares ? null : OpenFilters.of(routes);
      return bound;
    }
    if (runsToWait > 0) {
      runsToWait--;
      return run.plan();
    }
    BoundQuery bound;
    try {
      bound = planOpen(run, open);
    } catch (HaliteException refused) {
      bound = null; // Only a plan with the values in place says whether the query fails, and how.
    }
    if (bound == null) {
      runsToWait = RUNS_BETWEEN_TRIES;
      return run.again().plan();
    }
    return bound;
  }

  /** Plans the run with its filters open, and keeps that. Null if no other run could use it. */
  private @Nullable BoundQuery planOpen(Binding run, OpenFilters open) {
    Map<Integer, Literal> fixed = new HashMap<>();
    IntFunction<Literal> fixing = index -> fixed.computeIfAbsent(index, run::apply);
    @Nullable Constraint[] constraints = open.constraints(run);
    Router router = run.newRouter();
    BoundQuery bound = run.plan(router, open.binder(constraints, fixing));
    BitSet closed = router.closedFilters();
    if (!closed.isEmpty()) {
      OpenFilters fewer = open.without(closed);
      filters = fewer;
      return planOpen(run.again(), fewer);
    }
    OpenPlan plan = openPlan(bound);
    RouteGuard guard = plan == null ? null : router.guard();
    if (plan == null || guard == null || fixed.containsKey(Parameter.NOW)) {
      return null;
    }
    String verdicts = verdicts(open, guard, run, constraints);
    add(
        new Template(
            plan, bound.layouts(), guard, verdicts, family(guard), constraints, Map.copyOf(fixed)),
        open,
        run);
    return bound;
  }

  private Object family(RouteGuard guard) {
    Known current = known.get();
    for (Template other : current == null ? List.<Template>of() : current.templates) {
      if (guard.asksAs(other.guard)) {
        return other.family;
      }
    }
    return new Object();
  }

  private static @Nullable OpenPlan openPlan(BoundQuery bound) {
    List<Route> routes = bound.pureRoutes();
    List<Source> layouts = new ArrayList<>();
    for (Route route : routes) {
      Route.Choice choice = Objects.requireNonNull(route.choice());
      if (!choice.suitsOtherValues()) {
        return null;
      }
      choice.reads().forEach(read -> layouts.add(read.source()));
    }
    return routes.isEmpty() ? null : OpenPlan.of(bound.plan(), layouts);
  }

  private void add(Template template, OpenFilters open, Binding run) {
    List<Template> kept = new ArrayList<>();
    Known current = known.get();
    if (current != null && current.filters.equals(open)) {
      kept.addAll(
          Lists.filter(current.templates, old -> old.guard.isCurrent(run.version(), run.scans())));
    }
    kept.add(template);
    if (kept.size() > MOST_TEMPLATES) {
      kept.remove(0);
      runsToWait = RUNS_BETWEEN_TRIES;
    }
    known = new SoftReference<>(new Known(open, kept));
  }
}
