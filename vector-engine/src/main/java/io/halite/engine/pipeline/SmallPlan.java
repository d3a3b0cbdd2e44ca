package io.halite.engine.pipeline;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.HashAggregation;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Projection;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.Sorter;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs an aggregate of no more rows than a few batches hold, and the steps above it, one after
 * another on the calling thread. That is most queries of a cube, and for them the means to share,
 * spill and stream the work take longer than the work.
 */
final class SmallPlan implements Cursor<Batch> {
  private static final int MOST_BATCHES = 4;

  private final Batch rows;
  private final int batchSize;
  private final @Nullable Reservation memory;
  private int done;

  /** The rows are null if there are none. It gives the memory back after the last. */
  SmallPlan(@Nullable Batch rows, int batchSize, @Nullable Reservation memory) {
    this.memory = memory;
    this.rows = rows == null ? Batch.EMPTY : rows;
    this.batchSize = batchSize;
  }

  /** Whether the input of a plan's {@link #scanOf scan} is small enough. */
  static boolean takes(long rows, Execution execution) {
    return rows <= (long) MOST_BATCHES * execution.batchSize();
  }

  /** The plan's scan, if few rows from that would need little memory in every step; else null. */
  static Plan.@Nullable Scan scanOf(Plan plan) {
    if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate.input() instanceof Plan.Scan scan
              && scan.source().countsExactly()
              && staysSmall(aggregate)
          ? scan
          : null;
    }
    boolean small =
        (plan instanceof Plan.Project project && staySmall(project.expressions()))
            || (plan instanceof Plan.Sort sort && sort.limit() > 0)
            || (plan instanceof Plan.Limit limit && limit.count() > 0);
    return small ? scanOf(((Plan.Unary) plan).input()) : null;
  }

  private static boolean staysSmall(Plan.Aggregate aggregate) {
    for (int i = 0; i < aggregate.calls().size(); i++) {
      AggregateCall call = aggregate.calls().get(i);
      if (call.function().hasGrowingState()
          || call.function().stateType().kind() == TypeKind.VARBINARY
          || call.filter() != null
          || !staySmall(call.arguments())) {
        return false;
      }
    }
    return !aggregate.partial() && staySmall(aggregate.keys());
  }

  /** Text or a list that is computed may be of any size. */
  private static boolean staySmall(List<Expr> expressions) {
    for (int i = 0; i < expressions.size(); i++) {
      if (expressions.get(i) instanceof Expr.Call call
          && Exprs.contains(call, SmallPlan::makesLargeValues)) {
        return false;
      }
    }
    return true;
  }

  private static boolean makesLargeValues(Expr part) {
    TypeKind kind = part.type().kind();
    return part instanceof Expr.Call
        && (kind == TypeKind.VARCHAR || kind == TypeKind.VARBINARY || part.type().isNested());
  }

  /** {@code input} is that of the plan's {@link #scanOf scan}, which it {@link #takes}. */
  static Cursor<Batch> run(Plan plan, Pipeline input, Execution execution) {
    return new SmallPlan(rowsOf(plan, input, execution), execution.batchSize(), null);
  }

  /** Null if there are none. */
  private static @Nullable Batch rowsOf(Plan plan, Pipeline input, Execution execution) {
    if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate, input);
    }
    Batch rows = rowsOf(((Plan.Unary) plan).input(), input, execution);
    return rows == null ? null : apply(plan, rows, execution);
  }

  /** Runs one of the steps above the aggregate. Null if it leaves no rows. */
  static @Nullable Batch apply(Plan plan, Batch rows, Execution execution) {
    if (plan instanceof Plan.Project project) {
      return new Projection(project.expressions()).apply(rows);
    }
    if (plan instanceof Plan.Sort sort) {
      return rows.gather(
          Sorter.first(rows, sort.keys(), sort.limit(), execution),
          (int) Math.min(sort.limit(), rows.size()));
    }
    Plan.Limit limit = (Plan.Limit) plan;
    if (limit.offset() >= rows.size()) {
      return null;
    }
    int from = (int) limit.offset();
    return rows.slice(from, from + (int) Math.min(limit.count(), rows.size() - from));
  }

  private static @Nullable Batch aggregate(Plan.Aggregate plan, Pipeline input) {
    HashAggregation groups = new HashAggregation(plan.keys(), plan.calls());
    Pipeline.Reader reader = input.readers().get();
    for (int split = 0; split < input.splitCount(); split++) {
      try (Cursor<Batch> batches = reader.open(split)) {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          groups.add(batch);
        }
      }
    }
    List<Batch> results = groups.results(/* partial= */ false, Integer.MAX_VALUE);
    return results.isEmpty() ? null : results.get(0);
  }

  @Override
  public @Nullable Batch next() {
    int from = done;
    done += Math.min(batchSize, rows.size() - from);
    if (done == from) {
      close();
      return null;
    }
    return done - from == rows.size() ? rows : rows.slice(from, done);
  }

  @Override
  public void close() {
    if (memory != null) {
      memory.close();
    }
  }
}
