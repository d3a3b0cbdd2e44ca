package io.halite.engine.pipeline;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction.Frontier;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.exec.Operator;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with no keys that only the rows at one end of a column decide, as {@code MAX(day)}
 * and {@code SUM_LC(amount, day)} are. Its scans skip whatever is worse than the best value seen.
 */
final class ExtremeRows {
  private final SortKey key;
  private final Extreme best;
  private final boolean needsTies;
  private final Cutoffs cutoffs;
  private ValueSet needed = ValueSet.ALL;

  private ExtremeRows(Plan.Aggregate aggregate, SortKey key, CutoffPass pass) {
    this.key = key;
    best = new Extreme(key.descending(), aggregate.input().types().get(key.column()));
    needsTies = !aggregate.calls().stream().allMatch(call -> call.function() instanceof Extreme);
    cutoffs = new Cutoffs(aggregate.input(), key, needsTies ? Long.MAX_VALUE : 1, pass);
  }

  /** Null unless the aggregate is such a one, and a scan under it can skip something. */
  static @Nullable ExtremeRows of(Plan.Aggregate aggregate, CutoffPass pass) {
    List<AggregateCall> calls = aggregate.calls();
    SortKey key = aggregate.keys().isEmpty() && !calls.isEmpty() ? order(calls.get(0)) : null;
    if (key == null
        || !calls.stream().allMatch(call -> key.equals(order(call)))
        || Failures.inOperator(aggregate)) {
      return null;
    }
    ExtremeRows rows = new ExtremeRows(aggregate, key, pass);
    return rows.byScan().isEmpty() ? null : rows;
  }

  private static @Nullable SortKey order(AggregateCall call) {
    Frontier frontier = call.function().frontier();
    // The two zeros are equal within bounds, and yet MIN tells them apart.
    return frontier != null
            && call.filter() == null
            && !call.merging()
            && call.arguments().get(frontier.argument()) instanceof Expr.ColumnRef column
            && !column.type().isFloating()
            && !column.type().isNested()
        ? new SortKey(column.index(), frontier.highest(), /* nullsFirst= */ false)
        : null;
  }

  IdentityHashMap<Plan.Scan, Cutoff> byScan() {
    return cutoffs.byScan();
  }

  /** For one thread: passes the rows on, and tells the scans of each better value among them. */
  Operator newWatch() {
    return Operator.map(new Watch()::see);
  }

  /** The best value so far, and any better. */
  synchronized ValueSet needed() {
    return needed;
  }

  private synchronized void reach(Object value) {
    needed = needed.intersect(betterThan(value, /* orEqual= */ true));
    cutoffs.narrow(betterThan(value, needsTies));
  }

  private ValueSet betterThan(Object value, boolean orEqual) {
    return key.descending()
        ? ValueSet.range(value, orEqual, null, false)
        : ValueSet.range(null, false, value, orEqual);
  }

  private final class Watch {
    private final Accumulator seen = best.newAccumulator();
    private @Nullable Object told;

    Batch see(Batch batch) {
      if (batch.size() == 0) {
        return batch;
      }
      seen.ensureGroups(1);
      seen.addUngrouped(new Vector[] {batch.column(key.column())}, batch.size());
      Object value = seen.results(0, 1).get(0);
      if (value != null && !value.equals(told)) {
        told = value;
        reach(value);
      }
      return batch;
    }
  }
}
