package io.halite.engine.exec;

import io.halite.engine.aggregate.FinalMerge;
import io.halite.engine.aggregate.HashAggregation;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.join.HashJoin;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.sort.Sorter;
import io.halite.engine.sort.TopRows;
import io.halite.engine.vector.Batch;
import io.halite.engine.window.WindowOperator;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a plan into its last pipeline, by running every one that must end first: a join's build
 * side, and the input of an aggregate, sort or window. A join's keys travel down to the scans.
 */
final class Pipelines {
  private static final long MAX_TOP_ROWS = 1 << 24;

  private final Execution execution;
  private final @Nullable Profile profile;
  private final IdentityHashMap<Plan, List<Batch>> shared = new IdentityHashMap<>(0);

  Pipelines(Execution execution, @Nullable Profile profile) {
    this.execution = execution;
    this.profile = profile;
  }

  Pipeline start(Plan plan) {
    return start(plan, List.of());
  }

  private Pipeline start(Plan plan, List<PushedKeys> offered) {
    List<PushedKeys> pushed = offered.isEmpty() || Failures.inOperator(plan) ? List.of() : offered;
    execution.checkCancelled();
    return profile == null
        ? dispatch(plan, pushed)
        : profile.measure(plan, () -> dispatch(plan, pushed));
  }

  private Pipeline dispatch(Plan plan, List<PushedKeys> pushed) {
    if (plan instanceof Plan.Scan scan) {
      return ScanReader.pipeline(scan, renumber(pushed, scan.columns()::get), execution);
    }
    if (plan instanceof Plan.Filter filter) {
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
    if (plan instanceof Plan.Union union) {
      List<Pipeline> parts = new ArrayList<>();
      union.inputs().forEach(input -> parts.add(start(input, pushed)));
      return Pipeline.concat(parts);
    }
    if (plan instanceof Plan.Limit limit) {
      return limit(limit);
    }
    return Pipeline.of(materialize(plan), execution.batchSize());
  }

  private List<Batch> materialize(Plan plan) {
    if (plan instanceof Plan.Aggregate aggregate) {
      List<HashAggregation> parts =
          start(aggregate.input())
              .drain(execution, () -> new HashAggregation(aggregate.keys(), aggregate.calls()));
      return FinalMerge.run(aggregate, parts, execution);
    }
    if (plan instanceof Plan.Sort sort) {
      return sort(sort);
    }
    if (plan instanceof Plan.Window window) {
      return WindowOperator.run(window, start(window.input()).collect(execution), execution);
    }
    List<Batch> batches = shared.get(plan);
    if (batches == null) {
      batches = start(((Plan.Shared) plan).input()).collect(execution);
      shared.put(plan, batches);
    }
    return batches;
  }

  private static Operator filter(List<Expr> conjuncts) {
    RowFilter filter = new RowFilter(conjuncts);
    return Operator.map(batch -> batch.select(filter.select(batch)));
  }

  private Pipeline limit(Plan.Limit limit) {
    if (limit.count() == 0) {
      return Pipeline.EMPTY;
    }
    Pipeline input = start(limit.input());
    Pipeline.Reader reader =
        split ->
            new LimitCursor(new OrderedCursor(input, execution), limit.offset(), limit.count());
    return new Pipeline(1, Math.min(limit.count(), input.estimatedRows()), () -> reader);
  }

  private List<Batch> sort(Plan.Sort sort) {
    if (sort.limit() == 0) {
      return List.of();
    }
    List<DataType> types = sort.types();
    Pipeline input = start(sort.input());
    int batchSize = execution.batchSize();
    List<Batch> rows = new ArrayList<>();
    if (sort.limit() > MAX_TOP_ROWS || sort.keys().isEmpty()) {
      rows.addAll(input.collect(execution));
    } else {
      input
          .drain(execution, () -> new TopRows(types, sort.keys(), (int) sort.limit(), batchSize))
          .forEach(top -> rows.addAll(top.candidates()));
    }
    return Sorter.sort(types, rows, sort.keys(), sort.limit(), batchSize);
  }

  private Pipeline join(Plan.Join plan, List<PushedKeys> pushed) {
    // Keys never go into a side that is padded with NULLs: dropping its rows would add others.
    JoinKind kind = plan.kind();
    boolean padsProbe = kind == JoinKind.RIGHT || kind == JoinKind.FULL;
    boolean padsBuild = kind == JoinKind.LEFT || kind == JoinKind.FULL;
    int width = plan.probe().types().size();
    List<Integer> outputs = plan.outputs();
    List<PushedKeys> toBuild = renumber(pushed, i -> padsBuild ? -1 : outputs.get(i) - width);
    List<PushedKeys> toProbe =
        renumber(pushed, i -> padsProbe || outputs.get(i) >= width ? -1 : outputs.get(i));

    List<Batch> build = start(plan.build(), toBuild).collect(execution);
    HashJoin join = HashJoin.of(plan, build, execution.batchSize());
    if (join.ignoresUnmatchedProbeRows()) {
      if (build.isEmpty() && !Failures.anywhere(plan.probe())) {
        return Pipeline.EMPTY;
      }
      for (int i = 0; i < join.keys().size(); i++) {
        JoinKey key = join.keys().get(i);
        if (!key.nullsEqual() && columnOf(key.probe()) >= 0) {
          toProbe.add(new PushedKeys(columnOf(key.probe()), join.keySet(i)));
        }
      }
    }
    Pipeline joined = start(plan.probe(), toProbe).then(join::newProbe);
    return join.endsWithBuildRows()
        ? joined.endingWith(join::remainingRows, execution.batchSize())
        : joined;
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
  private static int columnOf(Expr expr) {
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
