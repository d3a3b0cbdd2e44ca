package io.halite.planner;

import static java.util.Objects.requireNonNull;

import io.halite.catalog.HistoryStore;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.pipeline.Inspection;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.model.DataModel;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.lower.OpenPlan;
import io.halite.planner.lower.PlanPrinter;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.JoinMatch;
import io.halite.planner.route.Route;
import io.halite.planner.route.RoutePrinter;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan for one run, with the choices that led to it. */
public final class BoundQuery {
  /**
   * A layout that the plan reads.
   *
   * @param historyKey under which its hits are counted
   */
  public record LayoutUse(String model, long layoutId, String historyKey) {}

  /** A template's plan, and the values that one run gives it. */
  private record Filled(OpenPlan plan, @Nullable Constraint[] constraints) {}

  // Just one of these two is there.
  private final @Nullable Plan plan;
  private final @Nullable Filled filled;

  private final Scans scans;
  private final List<Route> routes;

  private final AnsweredBy answeredBy;
  private final List<LayoutUse> layouts;

  BoundQuery(Plan plan, Scans scans, List<Route> routes) {
    this.plan = plan;
    this.scans = scans;
    this.routes = routes;
    this.filled = null;
    this.answeredBy = answeredBy(scans, routes);
    this.layouts = layouts(routes);
  }

  /** A template that has been filled in. */
  BoundQuery(Template template, @Nullable Constraint[] constraints, Scans scans) {
    this.plan = null;
    this.scans = scans;
    this.routes = List.of();
    this.answeredBy = AnsweredBy.INDEX;
    this.layouts = template.layouts();
    this.filled = new Filled(template.plan(), constraints);
  }

  public Plan plan() {
    return filled == null ? requireNonNull(plan) : filled.plan.fill(filled.constraints);
  }

  /** Runs the plan as {@link PlanRunner#open} does. */
  public Cursor<Batch> open(Execution execution) {
    return filled == null
        ? PlanRunner.open(plan(), execution)
        : filled.plan.open(filled.constraints, execution);
  }

  /** Whether it has read all that it will by the time of its first row. */
  public boolean readsAllFirst() {
    return filled == null ? Inspection.readsAllFirst(plan()) : filled.plan.readsAllFirst();
  }

  public AnsweredBy answeredBy() {
    return answeredBy;
  }

  public List<LayoutUse> layouts() {
    return layouts;
  }

  /** The lookups that are joined to an index, or to the fact rows that top one up. */
  public Set<TableName> lookups() {
    Set<TableName> lookups = new HashSet<>();
    for (Route route : routes) {
      Route.Choice choice = route.choice();
      for (Input input : route.question().block().inputs()) {
        if (choice != null
            && input.relation() instanceof Relation.Table table
            && !table.equals(choice.match().joins().fact())
            && !isOtherFact(table, choice, scans)) {
          lookups.add(table.name());
        }
      }
    }
    return lookups;
  }

  /**
   * Whether a table outside the model is too large to be a lookup of it. Reading that is then the
   * query's main work, as when a cube of the shops is joined to all the sales.
   */
  private static boolean isOtherFact(Relation.Table table, Route.Choice choice, Scans scans) {
    JoinMatch joins = choice.match().joins();
    return !joins.tables().contains(table) && !scans.isSmaller(table, joins.fact());
  }

  private static boolean readsSource(Route route, Route.Choice choice, Scans scans) {
    if (!choice.remainder().isEmpty()) {
      return true;
    }
    for (Input input : route.question().block().inputs()) {
      if (input.relation() instanceof Relation.Table table
          && scans.isScanned(table)
          && isOtherFact(table, choice, scans)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it reads the layouts that an earlier run chose. */
  public boolean isRouteCached() {
    return filled != null;
  }

  /**
   * The routes to indexes. None unless those alone answer the query, each for a block of tables.
   */
  List<Route> pureRoutes() {
    List<Route> chosen = Lists.filter(routes, route -> route.choice() != null);
    for (Route route : chosen) {
      for (Input input : route.question().block().inputs()) {
        // A filter that is pushed into any other input could be folded away for one run's values.
        if (!(input.relation() instanceof Relation.Table
            || input.relation() instanceof Relation.Unnest)) {
          return List.of();
        }
      }
    }
    return answeredBy == AnsweredBy.INDEX ? chosen : List.of();
  }

  private static AnsweredBy answeredBy(Scans scans, List<Route> routes) {
    boolean usesIndex = false;
    boolean usesSource = scans.readsTableBesideIndexes();
    for (Route route : routes) {
      if (route.choice() != null) {
        usesIndex = true;
        usesSource = usesSource || readsSource(route, route.choice(), scans);
      }
    }
    if (usesIndex) {
      return usesSource ? AnsweredBy.INDEX_AND_SOURCE : AnsweredBy.INDEX;
    }
    return usesSource ? AnsweredBy.SOURCE : AnsweredBy.NONE;
  }

  private static List<LayoutUse> layouts(List<Route> routes) {
    List<LayoutUse> layouts = new ArrayList<>();
    for (Route route : routes) {
      Route.Choice choice = route.choice();
      if (choice != null) {
        for (Route.LayoutRead read : choice.reads()) {
          DataModel model = choice.match().model().model();
          long id = read.layout().id();
          LayoutUse use = new LayoutUse(model.name(), id, HistoryStore.layoutKey(model.id(), id));
          if (!layouts.contains(use)) {
            layouts.add(use);
          }
        }
      }
    }
    return layouts;
  }

  /**
   * The lines of EXPLAIN: how each aggregate is answered, then the operators.
   *
   * @param measured what to write after an operator, such as its rows and time; may be empty
   */
  public List<String> explain(Function<Plan, String> measured) {
    List<String> lines = new ArrayList<>();
    lines.add("Answered by: " + answeredBy().label());
    lines.addAll(RoutePrinter.print(routes));
    lines.add("Plan:");
    lines.addAll(new PlanPrinter(scans, measured).print(plan()));
    return lines;
  }
}
