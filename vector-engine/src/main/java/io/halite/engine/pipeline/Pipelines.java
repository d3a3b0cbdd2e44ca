package io.halite.engine.pipeline;

import io.halite.engine.aggregate.FirstGroups;
import io.halite.engine.aggregate.Grouping;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Operator;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Projection;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.join.HashJoin;
import io.halite.engine.memory.Reservation;
import io.halite.engine.pipeline.CutoffPass.Outcome;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.sort.Boundary;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.SpillingSort;
import io.halite.engine.sort.TopRows;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.window.LeadingRows;
import io.halite.engine.window.WindowOperator;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a plan into its last pipeline, by running every one that must end first: a join's build
 * side, and the input of an aggregate, sort or window. A join's keys travel down to the scans.
 */
public final class Pipelines {
  private static final long MAX_TOP_ROWS = 1 << 24;

  /** A smaller input is read without waiting for a turn. */
  private static final long MANY_ROWS = 1 << 16;

  private final Execution execution;
  private final @Nullable Profile profile;
  private final ScanReader.@Nullable Found onlyScan;
  private final @Nullable Detour detour;
  private final IdentityHashMap<Plan, Rows> shared = new IdentityHashMap<>(0);

  /** For the scans under the sorts and aggregates that are running. */
  private final IdentityHashMap<Plan.Scan, Cutoff> cutoffs = new IdentityHashMap<>(0);

  /** For the aggregates of which a sort that is running wants only the first groups. */
  private final IdentityHashMap<Plan.Aggregate, FirstGroups> firstGroups = new IdentityHashMap<>(0);

  /** For the windows of which a filter that is starting wants only the first ranks. */
  private final IdentityHashMap<Plan.Window, LeadingRows> leadingRows = new IdentityHashMap<>(0);

  /** Each frees something that a pipeline which has not yet run will read. */
  private final List<Runnable> releases = new ArrayList<>();

  private boolean hasTurn;

  /** {@code onlyScan} is that of a plan with one scan, whose splits have been found already. */
  Pipelines(
      Execution execution,
      @Nullable Profile profile,
      ScanReader.@Nullable Found onlyScan,
      @Nullable Detour detour) {
    this.detour = detour;
    this.onlyScan = onlyScan;
    this.execution = execution;
    this.profile = profile;
  }

  public Execution execution() {
    return execution;
  }

  Pipeline start(Plan plan) {
    try {
      return start(plan, List.of());
    } finally {
      endTurn();
    }
  }

  Rows collect(Plan plan) {
    try {
      return collect(plan, List.of());
    } finally {
      endTurn();
    }
  }

  private void endTurn() {
    if (hasTurn) {
      hasTurn = false;
      execution.admission().leave(execution);
    }
  }

  private Pipeline start(Plan plan, List<PushedKeys> offered) {
    List<PushedKeys> pushed =
        offered.isEmpty() || Failures.inOperator(plan)
            ? List.of()
            : PushedKeys.within(plan, offered);
    execution.checkCancelled();
    return profile == null
        ? dispatch(plan, pushed)
        : profile.measure(plan, () -> dispatch(plan, pushed));
  }

  private Pipeline dispatch(Plan plan, List<PushedKeys> pushed) {
    Pipeline other = detour == null ? null : detour.start(plan, pushed, this);
    return other == null ? operator(plan, pushed) : other;
  }

  /** Starts an operator in the usual way, whatever a detour makes of its inputs. */
  public Pipeline operator(Plan plan, List<PushedKeys> pushed) {
    if (plan instanceof Plan.Scan scan) {
      Cutoff cutoff = cutoffs.remove(scan);
      return onlyScan != null
          ? onlyScan.pipeline(cutoff)
          : ScanReader.pipeline(scan, atSource(scan, pushed), cutoff, execution);
    }
    if (plan instanceof Plan.Filter filter) {
      LeadingRows leading = LeadingRows.of(filter);
      if (leading != null) {
        leadingRows.put(leading.window(), leading);
      }
      return start(filter.input(), pushed).then(() -> filter(filter.conjuncts()));
    }
    if (plan instanceof Plan.Project project) {
      List<Expr> expressions = project.expressions();
      return start(project.input(), renumber(pushed, i -> columnOf(expressions.get(i))))
          .then(() -> Operator.map(new Projection(expressions)::apply));
    }
    if (plan instanceof Plan.Join join) {
      return join(join, pushed);
    }
    if (plan instanceof Plan.Unnest unnest) {
      int width = unnest.input().types().size();
      List<Integer> outputs = unnest.outputs();
      return start(
              unnest.input(), renumber(pushed, i -> outputs.get(i) < width ? outputs.get(i) : -1))
          .then(() -> new Unnester(unnest.expansion(), width, outputs, execution.batchSize()));
    }
    if (plan instanceof Plan.Union union) {
      List<Pipeline> parts = new ArrayList<>();
      union.inputs().forEach(input -> parts.add(start(input, pushed)));
      return Pipeline.concat(parts);
    }
    if (plan instanceof Plan.Limit limit) {
      return limit(limit);
    }
    if (plan instanceof Plan.Shared common) {
      Rows rows = shared.get(plan);
      if (rows == null) {
        rows = collect(common.input(), List.of());
        shared.put(plan, rows);
      }
      return Pipeline.of(rows);
    }
    return holding(materialize(plan, pushed));
  }

  /** Frees the rows once they have been read. */
  public Pipeline holding(Rows rows) {
    releases.add(rows::close);
    return Pipeline.of(rows);
  }

  public Rows materialize(Plan plan, List<PushedKeys> pushed) {
    if (plan instanceof Plan.Aggregate aggregate) {
      return CutoffPass.settle(pass -> aggregate(aggregate, pushed, pass));
    }
    if (plan instanceof Plan.Window window) {
      LeadingRows leading = leadingRows.remove(window);
      Rows input = collectToOrder(window.input(), WindowOperator.order(window));
      return SpillingWindow.run(
          window, leading == null ? input : leading.keep(input, execution), execution);
    }
    return CutoffPass.settle(pass -> sort((Plan.Sort) plan, pass));
  }

  private Outcome aggregate(Plan.Aggregate aggregate, List<PushedKeys> pushed, CutoffPass pass) {
    Grouping grouping = new Grouping(aggregate.keys(), aggregate.calls(), execution);
    FirstGroups first = firstGroups.remove(aggregate);
    ExtremeRows extreme = ExtremeRows.of(aggregate, pass);
    if (extreme != null) {
      cutoffs.putAll(extreme.byScan());
    }
    run(
        aggregate.input(),
        belowAggregate(aggregate, pushed),
        input ->
            (extreme == null ? input : input.then(extreme::newWatch))
                .drain(
                    execution, first == null ? grouping::newSink : () -> grouping.newSink(first)));
    Rows rows = aggregate.partial() ? grouping.finishInPieces() : grouping.finish(false);
    return new Outcome(rows, extreme == null ? () -> ValueSet.ALL : extreme::needed);
  }

  /** A join's keys can drop whole groups, by the columns that they are grouped by. */
  public static List<PushedKeys> belowAggregate(Plan.Aggregate aggregate, List<PushedKeys> pushed) {
    List<Expr> keys = aggregate.keys();
    return pushed.isEmpty() || Failures.inGroup(aggregate)
        ? List.of()
        : renumber(pushed, i -> i < keys.size() ? columnOf(keys.get(i)) : -1);
  }

  /** Runs a plan's pipeline to its end, and then frees what it read. */
  public <T> T run(Plan plan, List<PushedKeys> pushed, Function<Pipeline, T> reader) {
    int others = releases.size();
    Pipeline input = start(plan, pushed);
    if (!hasTurn && input.estimatedRows() >= MANY_ROWS) {
      execution.admission().enter(execution);
      hasTurn = true;
    }
    T result = reader.apply(input);
    while (releases.size() > others) {
      releases.remove(releases.size() - 1).run();
    }
    return result;
  }

  private Rows collect(Plan plan, List<PushedKeys> pushed) {
    return run(plan, pushed, input -> input.collect(execution));
  }

  private Rows collectToOrder(Plan plan, List<SortKey> keys) {
    return run(plan, List.of(), input -> CodedTextKeys.collect(input, plan, keys, execution));
  }

  private static Operator filter(List<Expr> conjuncts) {
    RowFilter filter = new RowFilter(conjuncts);
    return Operator.map(batch -> batch.select(filter.select(batch)));
  }

  private Pipeline limit(Plan.Limit limit) {
    if (limit.count() == 0) {
      return Pipeline.EMPTY;
    }
    SkippedSplits rest = SkippedSplits.of(limit, start(limit.input(), List.of()), execution);
    Pipeline input = rest.input();
    Pipeline.Reader reader =
        split -> new LimitCursor(new OrderedCursor(input, execution), rest.offset(), limit.count());
    return new Pipeline(1, Math.min(limit.count(), input.estimatedRows()), () -> reader);
  }

  private Outcome sort(Plan.Sort sort, CutoffPass pass) {
    if (sort.limit() == 0) {
      return new Outcome(new Rows(execution), () -> ValueSet.NONE);
    }
    LimitedGroups limited = LimitedGroups.of(sort, pass);
    if (limited != null) {
      firstGroups.putAll(limited.byAggregate());
      cutoffs.putAll(limited.byScan());
    }
    List<DataType> types = sort.types();
    try (Rows rows = candidates(sort, types, pass)) {
      Rows sorted = SpillingSort.sort(types, rows, sort.keys(), sort.limit(), execution);
      return new Outcome(sorted, () -> upToLast(sort, sorted));
    }
  }

  /** The values of the sort's first key that come no later than its last wanted row's. */
  private static ValueSet upToLast(Plan.Sort sort, Rows sorted) {
    return sorted.rowCount() < sort.limit()
        ? ValueSet.ALL
        : Boundary.at(sort.keys().subList(0, 1), sorted.row(sort.limit() - 1), 0).upTo(0);
  }

  /** Rows among which are the sort's first. */
  private Rows candidates(Plan.Sort sort, List<DataType> types, CutoffPass pass) {
    try (Reservation memory = execution.newReservation()) {
      if (sort.limit() > MAX_TOP_ROWS
          || sort.keys().isEmpty()
          || !memory.tryKeep(execution.threads() * TopRows.workingBytes(types, sort.limit()))) {
        return collectToOrder(sort.input(), sort.keys());
      }
      Cutoffs first = new Cutoffs(sort.input(), sort.keys().get(0), sort.limit(), pass);
      cutoffs.putAll(first.byScan());
      int slack = first.byScan().isEmpty() ? execution.batchSize() : 0;
      Supplier<TopRows> tops =
          () -> new TopRows(types, sort.keys(), (int) sort.limit(), slack, first::narrow);
      Rows rows = new Rows(execution);
      run(sort.input(), List.of(), input -> input.drain(execution, () -> tops.get().into(rows)));
      return rows;
    }
  }

  private Pipeline join(Plan.Join plan, List<PushedKeys> pushed) {
    boolean padsBuild = plan.kind() == JoinKind.LEFT || plan.kind() == JoinKind.FULL;
    int width = plan.probe().types().size();
    List<Integer> outputs = plan.outputs();
    List<PushedKeys> toBuild = renumber(pushed, i -> padsBuild ? -1 : outputs.get(i) - width);

    Rows build = collect(plan.build(), toBuild);
    Reservation memory = execution.newReservation();
    long bytes = HashJoin.workingBytes(plan, build);
    if (build.batchCount() > 0
        && !(plan.keys().isEmpty() ? memory.tryWork(bytes) : memory.tryKeep(bytes))) {
      return spilledJoin(plan, build, toProbe(plan, pushed));
    }
    releases.add(memory::close);
    return probe(plan, build(plan, build, memory, bytes), pushed);
  }

  private BuiltJoin build(Plan.Join plan, Rows build, Reservation memory, long workingBytes) {
    List<Batch> rows = build.load();
    HashJoin table = HashJoin.of(plan, rows, execution);
    long bytes = build.bytes();
    // The join has copied the columns, and keeps their boxed values alive.
    memory.set(workingBytes - build.bytesToLoad() + bytes);
    build.close();
    BuiltJoin join = BuiltJoin.of(table, rows.isEmpty(), this::untilRead);
    if (detour != null) {
      detour.built(plan, join, rows, bytes);
    }
    return join;
  }

  private Reservation untilRead() {
    Reservation memory = execution.newReservation();
    releases.add(memory::close);
    return memory;
  }

  public Pipeline probe(Plan.Join plan, BuiltJoin join, List<PushedKeys> pushed) {
    if (join.isEmpty()
        && join.table().ignoresUnmatchedProbeRows()
        && !Failures.whenRun(plan.probe())) {
      return Pipeline.EMPTY;
    }
    List<PushedKeys> keys = toProbe(plan, pushed);
    keys.addAll(join.keys());
    return start(plan.probe(), keys).through(join.table(), execution.batchSize());
  }

  /** Keys never go into a side that is padded with NULLs: dropping its rows would add others. */
  private static List<PushedKeys> toProbe(Plan.Join plan, List<PushedKeys> pushed) {
    boolean padded = plan.kind() == JoinKind.RIGHT || plan.kind() == JoinKind.FULL;
    int width = plan.probe().types().size();
    List<Integer> outputs = plan.outputs();
    return renumber(pushed, i -> padded || outputs.get(i) >= width ? -1 : outputs.get(i));
  }

  private Pipeline spilledJoin(Plan.Join plan, Rows build, List<PushedKeys> toProbe) {
    SpilledJoin join = new SpilledJoin(plan, execution);
    if (!join.dealsSafely()) {
      build.spill();
      Rows probe = collect(plan.probe(), toProbe);
      probe.spill();
      releases.add(build::close);
      releases.add(probe::close);
      return join.divide(build, probe, 0, false);
    }
    List<Rows> buildParts = join.dealBuild(build, 0);
    build.close();
    return join.join(buildParts, run(plan.probe(), toProbe, probe -> join.dealProbe(probe, 0)), 0);
  }

  /** The keys by the numbers of the source's columns. */
  public static List<PushedKeys> atSource(Plan.Scan scan, List<PushedKeys> pushed) {
    return renumber(pushed, scan.columns()::get);
  }

  /** The keys at their columns' new numbers, less those whose number is negative. */
  private static List<PushedKeys> renumber(List<PushedKeys> pushed, IntUnaryOperator numbers) {
    List<PushedKeys> renumbered = new ArrayList<>();
    for (PushedKeys keys : pushed) {
      int column = numbers.applyAsInt(keys.column());
      if (column >= 0) {
        renumbered.add(keys.at(column));
      }
    }
    return renumbered;
  }

  /** The column whose very values the expression yields, or -1. */
  static int columnOf(Expr expr) {
    if (expr instanceof Expr.Call call && call.function() instanceof Cast) {
      // Widening an integer changes only its type.
      DataType from = call.argument(0).type();
      boolean widens =
          from.isInteger()
              && call.type().isInteger()
              && from.precision() <= call.type().precision();
      return widens ? columnOf(call.argument(0)) : -1;
    }
    return expr instanceof Expr.ColumnRef column ? column.index() : -1;
  }
}
