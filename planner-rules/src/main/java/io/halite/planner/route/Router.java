package io.halite.planner.route;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Membership;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.Group;
import io.halite.planner.logical.Select;
import io.halite.planner.lower.Demand;
import io.halite.planner.lower.Routing;
import io.halite.planner.lower.Routing.Detail;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.Candidates;
import io.halite.planner.match.Matches;
import io.halite.planner.match.Mismatch;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.route.Route.Choice;
import io.halite.segment.KeptRows.Part;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sends each block of one run to the cheapest model that can answer it, or to the source. */
public final class Router implements Routing {
  private final Matches matches;
  private final CatalogVersion version;
  private final CubeStates states;
  private final Scans scans;
  private final FrozenHistory history;
  private final List<Route> routes = new ArrayList<>();
  private final List<ModelRouter> asked = new ArrayList<>();
  private boolean missedAListing;

  /** Fact tables whose blocks went to the source, and that are not yet scanned. */
  private final List<Relation> refused = new ArrayList<>();

  public Router(Matches matches, CatalogVersion version, CubeStates states, Scans scans) {
    this.matches = matches;
    this.version = version;
    this.states = states;
    this.scans = scans;
    this.history = new FrozenHistory(version, states, scans, matches.hinted());
  }

  /** The decisions so far, for the blocks that the rules looked at. */
  public List<Route> routes() {
    return routes;
  }

  /** The numbers of the {@link Membership}s whose values no {@link #guard} can answer for. */
  public BitSet closedFilters() {
    BitSet closed = new BitSet();
    asked.forEach(model -> closed.or(model.closedFilters()));
    return closed;
  }

  /** Null if some model cannot be asked again. */
  public @Nullable RouteGuard guard() {
    List<RouteGuard.Asked> again = new ArrayList<>();
    for (ModelRouter model : asked) {
      RouteGuard.Asked question = model.asked(history);
      if (question == null) {
        return null;
      }
      again.add(question);
    }
    return missedAListing ? null : new RouteGuard(states, version, again, matches.hinted());
  }

  @Override
  public List<Part> route(Group group, UnaryOperator<Expr> bind) {
    Question question = Question.of(group, Question.Kind.GROUPS_FROM_CUBE);
    Candidates found = matches.aggregates().get(group.id());
    if (found == null) {
      return List.of(Parts.over(group.block(), question));
    }
    Contest contest = new Contest(found, bind);
    for (ModelMatch match : found.matches()) {
      if (match.model().hasAggregateIndex()) {
        contest.ask(match, question);
      }
    }
    for (ModelMatch match : found.matches()) {
      if (match.model().hasTableIndex() && (contest.best == null || !contest.best.isUnbeatable())) {
        contest.ask(match, Question.of(group, Question.Kind.GROUPS_FROM_TABLE));
      }
    }
    Choice best = contest.decide(question);
    return best == null ? List.of(Parts.over(group.block(), question)) : parts(best, question);
  }

  @Override
  public boolean hasTableIndexes() {
    return !matches.tables().isEmpty();
  }

  @Override
  public @Nullable Block routeColumns(Block block, Demand demand, UnaryOperator<Expr> bind) {
    Candidates found = matches.ofRows(block);
    if (found == null
        || (block.only() instanceof Relation.Table && refused.contains(block.only()))) {
      return null;
    }
    Question question = new DetailColumns(block, demand, null).question();
    Contest contest = new Contest(found, bind);
    found.matches().forEach(match -> contest.ask(match, question));
    Choice best = contest.decide(question);
    return best == null ? null : union(parts(best, question), question);
  }

  @Override
  public @Nullable Detail routeExpressions(Block block, Demand demand, UnaryOperator<Expr> bind) {
    Candidates found = matches.ofRows(block);
    if (found == null) {
      return null;
    }
    Contest contest = new Contest(found, bind);
    boolean anyStored = false;
    for (ModelMatch match : found.matches()) {
      anyStored |= new DetailColumns(block, demand, match).hasExpressions();
    }
    for (ModelMatch match : anyStored ? found.matches() : List.<ModelMatch>of()) {
      contest.ask(match, new DetailColumns(block, demand, match).question());
    }
    if (contest.best == null) {
      return null;
    }
    DetailColumns columns = new DetailColumns(block, demand, contest.best.match());
    Question question = columns.question();
    List<Part> parts = parts(contest.best, question);
    if (columns.risksAnError(parts)) {
      return null;
    }
    contest.decide(question);
    return new Detail(union(parts, question), columns::rewrite);
  }

  @Override
  public void checkScan(Relation.Table table, List<Expr> conjuncts) {
    refused.remove(table);
    history.requireRawRows(table, conjuncts, routes);
  }

  private List<Part> parts(Choice choice, Question question) {
    return new Parts(question, scans, this::joined).of(choice);
  }

  private static Block union(List<Part> parts, Question question) {
    List<Select> branches = Lists.map(parts, part -> new Select(part.block(), part.keys()));
    return Block.of(new Relation.Union(branches, Output.columns(question.keys())));
  }

  /**
   * A table that is joined to a layout. One with frozen history or a table index is looked at once
   * its filters are known.
   */
  private Relation joined(Relation.Table table) {
    return history.concerns(table) || (hasTableIndexes() && matches.tables().containsKey(table))
        ? table
        : scans.locate(table);
  }

  /** The models' answers for one block. */
  private final class Contest {
    private final List<Mismatch> mismatches;
    private final UnaryOperator<Expr> bind;
    @Nullable Choice best;

    Contest(Candidates found, UnaryOperator<Expr> bind) {
      this.mismatches = new ArrayList<>(found.mismatches());
      this.bind = bind;
    }

    void ask(ModelMatch match, Question question) {
      Route.Outcome outcome = outcome(match, question);
      if (outcome instanceof Route.Refusal refusal) {
        Mismatch mismatch = new Mismatch(match.model().name(), refusal.reason());
        if (!mismatches.contains(mismatch)) {
          mismatches.add(mismatch);
        }
      } else if (best == null || beats((Choice) outcome, best)) {
        best = (Choice) outcome;
      }
    }

    /** A small cube of a lookup is no bargain if it leaves the fact table to be read. */
    private boolean beats(Choice one, Choice other) {
      return one.cost() + costOfUnjoined(one, other) < other.cost() + costOfUnjoined(other, one);
    }

    /** Of the tables that a choice must read, and that the other's model has joined already. */
    private double costOfUnjoined(Choice choice, Choice other) {
      List<Relation.Table> joined = choice.match().joins().tables();
      double cost = 0;
      for (Relation.Table table :
          Lists.filter(other.match().joins().tables(), each -> !joined.contains(each))) {
        try {
          cost += Remainder.costOf(scans.files(version.table(table.name()).orElseThrow()));
        } catch (HaliteException unlisted) {
          return Double.POSITIVE_INFINITY;
        }
      }
      return cost;
    }

    private Route.Outcome outcome(ModelMatch match, Question question) {
      CubeState state;
      try {
        state = states.current(match.model(), version, scans);
      } catch (HaliteException unlisted) {
        // The table may be one that this query does not read, and then it must not fail the query.
        missedAListing = true;
        return new Route.Refusal(String.valueOf(unlisted.getMessage()));
      }
      ModelRouter model = new ModelRouter(match, state, question, bind);
      asked.add(model);
      Route.Outcome outcome = model.route(history);
      return question.isForTables()
              && !matches.hinted()
              && outcome instanceof Choice choice
              && SourceCost.isLower(choice, question.block(), scans, bind)
          ? new Route.Refusal("its table indexes would take longer to read than the source")
          : outcome;
    }

    /** Records the route, and returns the winner. */
    @Nullable Choice decide(Question question) {
      Choice choice = best;
      if (choice != null && choice.match().model().hasTableIndex()) {
        // Why one sort of its indexes does not fit is no news if the other does.
        mismatches.removeIf(mismatch -> mismatch.model().equals(choice.match().model().name()));
      } else if (choice == null && hasTableIndexes()) {
        for (Input input : question.block().inputs()) {
          if (input.isInner() && input.relation() instanceof Relation.Table table) {
            refused.add(table);
          }
        }
      }
      routes.add(new Route(question, choice, mismatches));
      return choice;
    }
  }
}
