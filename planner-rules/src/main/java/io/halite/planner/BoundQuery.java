package io.halite.planner;

import io.halite.engine.plan.Plan;
import io.halite.planner.lower.PlanPrinter;
import io.halite.planner.lower.Scans;
import io.halite.planner.route.Route;
import io.halite.planner.route.RoutePrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A plan for one run, with the choices that led to it. */
public final class BoundQuery {
  /** A layout that the plan reads. */
  public record LayoutUse(String model, long layoutId) {}

  private final Plan plan;
  private final Scans scans;
  private final List<Route> routes;

  BoundQuery(Plan plan, Scans scans, List<Route> routes) {
    this.plan = plan;
    this.scans = scans;
    this.routes = routes;
  }

  public Plan plan() {
    return plan;
  }

  public AnsweredBy answeredBy() {
    boolean usesIndex = false;
    boolean usesSource = scans.readsTableBesideIndexes();
    for (Route route : routes) {
      if (route.choice() != null) {
        usesIndex = true;
        usesSource |= !route.choice().remainder().isEmpty();
      }
    }
    if (usesIndex) {
      return usesSource ? AnsweredBy.INDEX_AND_SOURCE : AnsweredBy.INDEX;
    }
    return usesSource ? AnsweredBy.SOURCE : AnsweredBy.NONE;
  }

  public List<LayoutUse> layouts() {
    List<LayoutUse> layouts = new ArrayList<>();
    for (Route route : routes) {
      Route.Choice choice = route.choice();
      if (choice != null) {
        for (Route.LayoutRead read : choice.reads()) {
          LayoutUse use = new LayoutUse(choice.match().model().name(), read.layout().id());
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
    lines.addAll(new PlanPrinter(scans, measured).print(plan));
    return lines;
  }
}
