package io.halite.build;

import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.HashAggregation;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.plan.AggregateCall;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.planner.logical.Lists;
import java.util.Arrays;
import java.util.List;

/**
 * One thread's aggregation of one of the widest indexes. Where all the measures are counts and
 * exact sums, a batch with no NULL to skip and no risk of overflow goes to {@link PackedSums}.
 */
final class RootAggregation {
  private final List<ColumnRef> keys;
  private final List<AggregateCall> calls;
  private final int[] keyColumns;
  private final HashAggregation general;
  private final PackedSums packed;
  private final boolean packable;
  private final long[][] addends;
  private long[] ones = {};

  /** How much more any packed sum may grow. Each thread has a share, so that merging is safe. */
  private long room;

  /** The calls' arguments are columns too. */
  RootAggregation(List<ColumnRef> keys, List<AggregateCall> calls, int threads) {
    this.keys = keys;
    this.calls = calls;
    keyColumns = keys.stream().mapToInt(ColumnRef::index).toArray();
    general = new HashAggregation(List.copyOf(keys), calls);
    packed = new PackedSums(Lists.map(keys, Expr::type), calls.size());
    packable = !keys.isEmpty() && calls.stream().allMatch(RootAggregation::isPackable);
    addends = new long[calls.size()][];
    room = Long.MAX_VALUE / threads;
  }

  void add(Batch rows) {
    if (packable && packed.canHold(rows.size()) && takeAddends(rows)) {
      packed.add(rows.project(keyColumns).columns(), addends, rows.size());
    } else {
      general.add(rows);
    }
  }

  /** The groups of one or more threads: the keys, then the states. */
  static List<Batch> merge(List<RootAggregation> threads, Execution execution) {
    HashAggregation general =
        HashAggregation.mergeAll(Lists.map(threads, t -> t.general), execution);
    List<PackedSums> packed = mergePacked(Lists.map(threads, t -> t.packed), execution);
    if (packed.stream().allMatch(sums -> sums.groupCount() == 0)) {
      return general.results(true, execution.batchSize());
    }
    if (general.groupCount() == 0 && packed.size() == 1) {
      return packed.get(0).results(execution.batchSize());
    }
    RootAggregation any = threads.get(0);
    HashAggregation both =
        SpanningForest.merging(
            Lists.map(any.keys, Expr::type), Lists.map(any.calls, AggregateCall::function));
    packed.forEach(sums -> sums.results(execution.batchSize()).forEach(both::add));
    both.merge(general);
    return both.results(true, execution.batchSize());
  }

  /** Merges halves at once. It gives several tables only if one cannot hold them all. */
  private static List<PackedSums> mergePacked(List<PackedSums> all, Execution execution) {
    if (all.size() == 1) {
      return all;
    }
    int middle = all.size() / 2;
    List<List<PackedSums>> halves =
        Parallel.map(
            execution,
            List.of(all.subList(0, middle), all.subList(middle, all.size())),
            half -> mergePacked(half, execution));
    List<PackedSums> merged = Lists.concat(halves.get(0), halves.get(1));
    if (merged.get(0).canHold(merged.get(1).groupCount())) {
      merged.remove(1).results(execution.batchSize()).forEach(merged.get(0)::addResults);
    }
    return merged;
  }

  private static boolean isPackable(AggregateCall call) {
    return call.filter() == null
        && (call.function() instanceof Count
            || (call.function() instanceof Sum sum && !sum.argument().isFloating()));
  }

  private boolean takeAddends(Batch rows) {
    int count = rows.size();
    if (ones.length < count) {
      ones = new long[count];
      Arrays.fill(ones, 1);
    }
    long magnitudes = 1;
    for (int i = 0; i < addends.length; i++) {
      addends[i] = ones;
      for (Expr argument : calls.get(i).arguments()) {
        Vector values = rows.column(((ColumnRef) argument).index());
        if (Nulls.of(values) != null) {
          return false;
        }
        if (calls.get(i).function() instanceof Sum) {
          if (!(values instanceof LongVector longs)) {
            return false;
          }
          addends[i] = longs.values();
          magnitudes |= magnitudes(addends[i], count);
        }
      }
    }
    if (magnitudes >= room / count) {
      return false;
    }
    room -= (magnitudes + 1) * count;
    return true;
  }

  /** No value is further from zero than one more than this. */
  private static long magnitudes(long[] values, int count) {
    long bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= values[i] ^ (values[i] >> (Long.SIZE - 1));
    }
    return bits;
  }
}
