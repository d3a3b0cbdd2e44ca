package io.halite.planner.route;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Membership;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnNames;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.match.JoinMatch;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.planner.route.Route.LayoutRead;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives each fresh run of one model a layout that answers a question, and the rest to the source.
 */
final class ModelRouter {
  /** Every subset of this many lookups may be tried for joining at query time. */
  private static final int MAX_REJOINABLE = 6;

  private final ModelMatch match;
  private final CubeState state;
  private final Question question;
  private final UnaryOperator<Expr> bind;
  private final BitSet cutFilters = new BitSet();

  ModelRouter(ModelMatch match, CubeState state, Question question, UnaryOperator<Expr> bind) {
    this.match = match;
    this.state = state;
    this.question = question;
    this.bind = bind;
  }

  Route.Outcome route(FrozenHistory history) {
    if (state.runs().isEmpty()) {
      return new Route.Refusal(
          state.wasEverBuilt()
              ? "its tables or their files have changed since it was built"
              : "it is not built");
    }
    List<Expr> conjuncts = unjoinedConjuncts();
    ModelFilter modelFilter = new ModelFilter(match, conjuncts);
    Expr unimplied = modelFilter.unimplied();
    if (unimplied != null) {
      return new Route.Refusal(
          "it holds only rows where "
              + new ColumnNames(question.block()).print(unimplied)
              + ", and the query may want others");
    }
    if (joinsOnWhatCanFail(match, question.block(), conjuncts, bind)) {
      return new Route.Refusal(
          "a join's condition can fail, and on the cube it would meet other rows");
    }
    if (conjuncts.stream().anyMatch(ModelRouter::hasFailingConstant) && keepsUnmatchedRows()) {
      return new Route.Refusal("a constant fails, and on the cube it would meet other rows");
    }
    String leftOut = history.objection(match, state, conjuncts);
    if (leftOut != null) {
      return new Route.Refusal(leftOut);
    }
    PartitionFilter partitions = partitions(modelFilter.remaining());
    Attempt plain = new Attempt(new BitSet(), partitions);
    Attempt best = plain;
    for (BitSet rejoined : plain.reason == null ? List.<BitSet>of() : rejoinable()) {
      if (best.reason == null && rejoined.cardinality() > best.rejoined.cardinality()) {
        break;
      }
      Attempt attempt = new Attempt(rejoined, partitions);
      best = attempt.answers() && (!best.answers() || attempt.cost < best.cost) ? attempt : best;
    }
    if (!best.answers()) {
      return new Route.Refusal(
          plain.reason != null ? plain.reason : "none of the rows that the query wants is built");
    }
    if (!state.hasIntactDictionaries() && (best.reads.size() > 1 || !best.remainder.isEmpty())) {
      return new Route.Refusal("a file of its dictionaries is damaged");
    }
    return new Route.Choice(match, best.reads, best.pruned, best.remainder.reads(), best.cost);
  }

  private boolean keepsUnmatchedRows() {
    FlatTable flat = match.model().flat();
    return flat.unnests().stream().anyMatch(unnest -> unnest.type() == JoinType.LEFT)
        || flat.lookups().stream().anyMatch(lookup -> lookup.type() == JoinType.LEFT);
  }

  /** Binding has computed every constant that does not fail. */
  private static boolean hasFailingConstant(Expr conjunct) {
    return Exprs.canFail(conjunct)
        && Exprs.contains(conjunct, part -> Exprs.isConstant(part) && Exprs.canFail(part));
  }

  private PartitionFilter partitions(List<Expr> conjuncts) {
    return new PartitionFilter(match.partitioning(), match.stored()::canonical, conjuncts);
  }

  /**
   * The numbers of the memberships that cannot stay open: a time range that is cut at a grain, and
   * a filter that some values would make equal to a dimension.
   */
  BitSet closedFilters() {
    BitSet closed = (BitSet) cutFilters.clone();
    for (Expr conjunct : unjoinedConjuncts()) {
      Membership open = Membership.of(conjunct);
      if (open != null && match.stored().hasConditionOn(conjunct)) {
        closed.set(open.number());
      }
    }
    return closed;
  }

  /** What a guard must know to ask this model again; null if the question has one run's values. */
  RouteGuard.@Nullable Asked asked(FrozenHistory history) {
    for (Expr conjunct : question.block().conjuncts()) {
      if (Exprs.contains(conjunct, part -> Membership.of(part) != null)) {
        return null;
      }
    }
    Partitioning partitioning = match.partitioning();
    BitSet partitionColumns =
        partitioning == null ? new BitSet() : Exprs.columns(partitioning.expressions());
    boolean frozen = match.joins().tables().stream().anyMatch(history::concerns);
    BitSet deciding = new BitSet();
    // Whether nothing but the bounds of runs is compared with the values, and with them as they
    // are.
    boolean byEdges =
        partitioning != null
            && partitioning.thenBy().isEmpty()
            && partitioning.value() instanceof Expr.ColumnRef
            && match.filter().isEmpty()
            && state.unbuilt().isEmpty()
            && state.unread().isEmpty();
    for (Expr conjunct : unjoinedConjuncts()) {
      Membership open = Membership.of(conjunct);
      boolean onPartition =
          Exprs.columns(match.stored().canonical(conjunct)).intersects(partitionColumns);
      if (open != null && (frozen || !match.filter().isEmpty() || onPartition)) {
        deciding.set(open.number());
      }
      if (partitioning != null && onPartition) {
        byEdges &= open != null && ((Expr.Call) conjunct).argument(0).equals(partitioning.value());
      }
    }
    // A route that gave the source's answer still does, whatever becomes of the model's other
    // tables.
    int[] watched = frozen ? state.everyTable() : state.tablesAmong(match.joins().tables());
    return new RouteGuard.Asked(
        match,
        state,
        question,
        watched,
        !deciding.isEmpty(),
        frozen ? null : deciding.stream().toArray(),
        byEdges && !deciding.isEmpty() ? state.edges() : null);
  }

  /** What {@link #route} decides from values before it ranks layouts; null if it refuses. */
  Verdicts.@Nullable OfModel verdicts(FrozenHistory history) {
    List<Expr> conjuncts = unjoinedConjuncts();
    ModelFilter modelFilter = new ModelFilter(match, conjuncts);
    if (state.runs().isEmpty()
        || modelFilter.unimplied() != null
        || history.objection(match, state, conjuncts) != null) {
      return null;
    }
    List<Expr> remaining = modelFilter.remaining();
    PartitionFilter partitions = partitions(remaining);
    List<@Nullable List<Integer>> byRun = new ArrayList<>();
    for (FreshRun run : state.runs()) {
      List<Expr> undecided = partitions.undecided(run);
      byRun.add(undecided == null ? null : Lists.map(undecided, conjuncts::indexOf));
    }
    return new Verdicts.OfModel(
        new Remainder(match, state, partitions).isEmpty(),
        Lists.map(remaining, conjuncts::indexOf),
        byRun);
  }

  /** The block's conjuncts other than the model's joins, with this run's values. */
  private List<Expr> unjoinedConjuncts() {
    return unjoinedConjuncts(match, question, bind);
  }

  static List<Expr> unjoinedConjuncts(
      ModelMatch match, Question question, UnaryOperator<Expr> bind) {
    List<Expr> unbound = new ArrayList<>(question.block().conjuncts());
    for (JoinMatch.Lookup lookup : match.joins().lookups()) {
      if (lookup.input() != null && lookup.input().isInner()) {
        unbound.removeAll(lookup.condition());
      }
    }
    List<Expr> conjuncts = new ArrayList<>();
    unbound.forEach(conjunct -> conjuncts.addAll(Exprs.conjuncts(bind.apply(conjunct))));
    return conjuncts;
  }

  static boolean joinsOnWhatCanFail(
      ModelMatch match, Block block, List<Expr> conjuncts, UnaryOperator<Expr> bind) {
    for (Expr conjunct : conjuncts) {
      if (Exprs.canFail(conjunct) && block.isJoinKey(conjunct)) {
        return true;
      }
    }
    for (Input input : block.inputs()) {
      if (!input.isInner()
          && !match.joins().has(input)
          && input.on().stream().map(bind).anyMatch(Exprs::canFail)) {
        return true;
      }
    }
    return false;
  }

  /** The sets of the query's lookups that could be joined to a layout's keys, smallest first. */
  private List<BitSet> rejoinable() {
    List<BitSet> sets = new ArrayList<>(List.of(new BitSet()));
    List<JoinMatch.Lookup> lookups = match.joins().lookups();
    for (int i = 0; i < lookups.size() && sets.size() < 1 << MAX_REJOINABLE; i++) {
      if (lookups.get(i).input() != null
          && lookups.get(i).condition().stream().noneMatch(Exprs::canFail)) {
        for (BitSet smaller : List.copyOf(sets)) {
          BitSet set = (BitSet) smaller.clone();
          set.set(i);
          sets.add(set);
        }
      }
    }
    sets.sort(Comparator.comparingInt(BitSet::cardinality));
    return sets.subList(1, sets.size());
  }

  /** An assignment of runs to layouts, with some lookups joined to the layouts at query time. */
  private final class Attempt {
    final BitSet rejoined;
    final List<LayoutRead> reads = new ArrayList<>();
    final List<SegmentRange> pruned = new ArrayList<>();
    final Remainder remainder;

    /** Why some fresh run goes to the source; null if none does. */
    @Nullable String reason;

    double cost;

    Attempt(BitSet rejoined, PartitionFilter partitions) {
      this.rejoined = rejoined;
      this.remainder = new Remainder(match, state, partitions);
      Map<List<Expr>, List<FreshRun>> byUndecided = new LinkedHashMap<>();
      for (FreshRun run : state.runs()) {
        List<Expr> undecided = partitions.undecided(run);
        String objection = undecided == null ? null : objection(run);
        if (undecided == null) {
          pruned.add(run.range());
        } else if (objection != null) {
          toSource(run, objection);
        } else {
          byUndecided.computeIfAbsent(undecided, absent -> new ArrayList<>()).add(run);
        }
      }
      byUndecided.forEach((undecided, runs) -> assign(chooser(partitions, undecided), runs));
      if (byUndecided.size() > 1 && reason == null && remainder.isEmpty()) {
        readAsOne(partitions, byUndecided);
      }
      cost += remainder.cost();
    }

    private LayoutChooser chooser(PartitionFilter partitions, Collection<Expr> undecided) {
      List<Expr> filters = Lists.concat(partitions.others(), List.copyOf(undecided));
      Request request = new Request(match, state::bounds, question, filters, rejoined, bind);
      cutFilters.or(request.cutFilters);
      return new LayoutChooser(match, state, request);
    }

    /**
     * If the segments inside a range read the layout that those at its ends do, one scan with the
     * filter on them all is quicker than several and a merge.
     */
    private void readAsOne(PartitionFilter partitions, Map<List<Expr>, List<FreshRun>> groups) {
      long layout = reads.get(0).layout().id();
      for (LayoutRead read : reads) {
        if (read.layout().id() != layout || read.layout().isTable()) {
          return;
        }
      }
      Set<Expr> undecided = new LinkedHashSet<>();
      List<FreshRun> runs = new ArrayList<>();
      groups.keySet().forEach(undecided::addAll);
      groups.values().forEach(runs::addAll);
      runs.sort(Comparator.comparingInt(FreshRun::number));
      LayoutChooser.Option option = chooser(partitions, undecided).options(runs).peek();
      if (option != null && option.edges().isEmpty() && runs.stream().allMatch(option::serves)) {
        LayoutRead whole = option.read(runs);
        if (whole.layout().id() == layout) {
          reads.clear();
          reads.add(whole);
        }
      }
    }

    private void assign(LayoutChooser chooser, List<FreshRun> runs) {
      List<FreshRun> left = new ArrayList<>(runs);
      Queue<LayoutChooser.Option> options = chooser.options(runs);
      while (!options.isEmpty()) {
        LayoutChooser.Option option = options.remove();
        List<FreshRun> served = new ArrayList<>();
        left.removeIf(run -> option.serves(run) && served.add(run));
        if (!served.isEmpty()) {
          reads.add(option.read(served));
          cost += option.cost(served);
          List<Expr> edges = option.edges();
          remainder.addEdges(served, edges);
          reason = edges.isEmpty() || remainder.isReadable() ? reason : Remainder.EDGES;
        }
        if (left.isEmpty()) {
          return;
        }
      }
      String why = chooser.whyNot();
      left.forEach(run -> toSource(run, why));
    }

    private void toSource(FreshRun run, String why) {
      reason = reason == null ? why : reason;
      remainder.add(run, why);
    }

    /** Why the run's rows are not those of the query's joins, if they are not. */
    private @Nullable String objection(FreshRun fresh) {
      if (!rejoined.isEmpty() && !state.lookupsHold(fresh)) {
        return "a lookup has changed since its segments were frozen";
      }
      Run run = fresh.run();
      for (int i = 0; i < run.joins().size(); i++) {
        Run.Lookup measured = run.joins().get(i);
        JoinMatch.Lookup use = match.joins().lookups().get(i);
        if (measured.multiplied() && (use.input() == null || rejoined.get(i))) {
          return "its join to "
              + measured.alias()
              + " repeats some rows, and the query does not make that join";
        }
        // An inner join made again at query time drops the unmatched rows itself.
        boolean dropsItself = rejoined.get(i) && use.input() != null && use.input().isInner();
        if (measured.unmatched() && use.needsAllMatched() && !dropsItself) {
          return "some rows match nothing in "
              + measured.alias()
              + ", and its join treats them otherwise than the query does";
        }
      }
      return null;
    }

    boolean answers() {
      return remainder.isReadable() && (!reads.isEmpty() || remainder.isEmpty());
    }
  }
}
