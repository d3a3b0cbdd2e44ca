package io.halite.planner.route;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.Group;
import io.halite.planner.lower.Routing;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.Candidates;
import io.halite.planner.match.Mismatch;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.route.Route.Choice;
import io.halite.storage.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Sends each aggregate of one run to the cheapest model that can answer it, or to the source. */
public final class Router implements Routing {
  private final Map<Integer, Candidates> candidates;
  private final CatalogVersion version;
  private final CubeStates states;
  private final Scans scans;
  private final FrozenHistory history;
  private final List<Route> routes = new ArrayList<>();

  public Router(
      Map<Integer, Candidates> candidates, CatalogVersion version, CubeStates states, Scans scans) {
    this.candidates = candidates;
    this.version = version;
    this.states = states;
    this.scans = scans;
    this.history = new FrozenHistory(version, states, scans);
  }

  /** The decisions so far, for the aggregates that the rules looked at. */
  public List<Route> routes() {
    return routes;
  }

  @Override
  public List<Part> route(Group group, UnaryOperator<Expr> bind) {
    Candidates found = candidates.get(group.id());
    if (found == null) {
      return List.of(over(group.block(), group));
    }
    List<Mismatch> mismatches = new ArrayList<>(found.mismatches());
    Choice best = null;
    for (ModelMatch match : found.matches()) {
      Route.Outcome outcome = ask(match, group, bind);
      if (outcome instanceof Route.Refusal refusal) {
        mismatches.add(new Mismatch(match.model().name(), refusal.reason()));
      } else if (best == null || ((Choice) outcome).cost() < best.cost()) {
        best = (Choice) outcome;
      }
    }
    routes.add(new Route(group, best, mismatches));
    return best == null ? List.of(over(group.block(), group)) : parts(best, group);
  }

  @Override
  public void checkScan(Relation.Table table, List<Expr> conjuncts) {
    history.requireRawRows(table, conjuncts, routes);
  }

  private Route.Outcome ask(ModelMatch match, Group group, UnaryOperator<Expr> bind) {
    CubeState state;
    try {
      state = states.current(match.model(), version, scans);
    } catch (HaliteException unlisted) {
      // The table may be one that this query does not read, and then it must not fail the query.
      return new Route.Refusal(String.valueOf(unlisted.getMessage()));
    }
    return new ModelRouter(match, state, group, bind).route(history);
  }

  private List<Part> parts(Choice choice, Group group) {
    List<Part> parts = new ArrayList<>();
    for (Route.LayoutRead read : choice.reads()) {
      Part part = read.part();
      parts.add(new Part(located(part.block(), this::joined), part.keys(), part.calls()));
    }
    for (Route.SourceRead read : choice.remainder()) {
      parts.add(over(withFiles(choice, group, read.files()).where(read.conjuncts()), group));
    }
    if (!parts.isEmpty()) {
      return SharedStates.align(parts, group, choice.match(), scans);
    }
    // No fact row is wanted, yet a subquery may fail, as it would with no index.
    boolean onlyTables =
        group.block().inputs().stream()
            .allMatch(input -> input.relation() instanceof Relation.Table);
    return List.of(
        onlyTables ? overNoRows(group) : over(withFiles(choice, group, List.of()), group));
  }

  /** The query's own joins, over these of the fact table's files. */
  private Block withFiles(Choice choice, Group group, List<SourceFile> files) {
    Relation.Table fact = choice.match().joins().fact();
    return located(
        group.block(),
        table ->
            table.equals(fact)
                ? scans.locate(table, choice.match().model().fact().table(), files)
                : joined(table));
  }

  /**
   * A table that is joined to a layout. One with frozen history is checked once its filters are
   * known.
   */
  private Relation joined(Relation.Table table) {
    return history.concerns(table) ? table : scans.locate(table);
  }

  private static Block located(Block block, Function<Relation.Table, Relation> locate) {
    List<Input> inputs =
        Lists.map(
            block.inputs(),
            input ->
                input.relation() instanceof Relation.Table table
                    ? new Input(input.kind(), locate.apply(table), input.on())
                    : input);
    return new Block(inputs, block.conjuncts());
  }

  private static Part over(Block block, Group group) {
    return new Part(block, Output.values(group.keys()), Output.values(group.calls()));
  }

  private static Part overNoRows(Group group) {
    UnaryOperator<Expr> blank = expression -> Exprs.nullOf(expression.type());
    return new Part(
        Block.ONE_ROW.where(List.of(Exprs.FALSE)),
        Lists.map(group.keys(), key -> blank.apply(key.value())),
        Lists.map(group.calls(), call -> Calls.map(call.value(), blank)));
  }
}
