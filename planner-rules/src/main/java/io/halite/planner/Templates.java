package io.halite.planner;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.Expr.Parameter;
import io.halite.engine.plan.Source;
import io.halite.error.HaliteException;
import io.halite.planner.Template.Family;
import io.halite.planner.logical.Lists;
import io.halite.planner.lower.OpenPlan;
import io.halite.planner.route.Route;
import io.halite.planner.route.RouteGuard;
import io.halite.planner.route.Router;
import io.halite.planner.route.Verdicts;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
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

  /** Templates that leave the same filters open, the oldest first. */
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

  @SuppressWarnings("ReferenceEquality") // Equal families and equal verdicts are one object.
  private static @Nullable BoundQuery fill(Known known, Binding run) {
    @Nullable Constraint[] constraints = known.filters.constraints(run);
    Family family = null;
    Verdicts verdicts = null;
    for (int i = 0; i < known.templates.size(); i++) {
      Template template = known.templates.get(i);
      if (template.family() != family && template.family().fits(run, constraints)) {
        family = template.family();
        verdicts = verdicts(known.filters, family.guard(), run, constraints);
      }
      if (template.family() == family && template.verdicts() == verdicts) {
        return new BoundQuery(template, constraints, run.scans());
      }
    }
    return null;
  }

  private static Verdicts verdicts(
      OpenFilters open, RouteGuard guard, Binding run, @Nullable Constraint[] constraints) {
    Verdicts known = guard.recall(constraints);
    return known != null
        ? known
        : guard.ask(run.version(), run.scans(), constraints, open.binder(constraints, run));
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
    List<Template> kept = stillCurrent(open, run);
    @Nullable Literal[] values = new Literal[run.parameters().size()];
    Arrays.setAll(values, fixed::get);
    Family family = sharedWith(kept, Family.of(guard, constraints, values));
    Verdicts verdicts = verdicts(open, family.guard(), run, constraints);
    kept.add(new Template(plan, bound.layouts(), family, verdicts));
    if (kept.size() > MOST_TEMPLATES) {
      kept.remove(0);
      runsToWait = RUNS_BETWEEN_TRIES;
    }
    known = new SoftReference<>(new Known(open, kept));
    return bound;
  }

  /** A new list. */
  private List<Template> stillCurrent(OpenFilters open, Binding run) {
    Known current = known.get();
    return current != null && current.filters.equals(open)
        ? Lists.filter(current.templates, old -> old.family().isCurrent(run))
        : new ArrayList<>();
  }

  /** An earlier family if one will do, since its guard remembers more. */
  private static Family sharedWith(List<Template> templates, Family own) {
    for (Template other : templates) {
      if (other.family().canStandFor(own)) {
        return other.family();
      }
    }
    return own;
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
}
