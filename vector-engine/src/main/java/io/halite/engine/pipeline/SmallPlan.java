package io.halite.engine.pipeline;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.BitmapCount;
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
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of a scan and the steps above it, none of which needs much memory for few rows. If
 * there are no more than a few batches hold, they run one after another on the calling thread. That
 * is most queries of a cube, and for them the means to share, spill and stream the work take longer
 * than the work.
 *
 * @param steps from the lowest
 */
record SmallPlan(Plan.Scan scan, Plan.Aggregate aggregate, List<Plan> steps) {
  private static final int MOST_BATCHES = 4;

  /** Null unless the plan is of that kind, or would be but that it {@link #mergesBitmaps}. */
  static @Nullable SmallPlan of(Plan plan) {
    List<Plan> steps = new ArrayList<>();
    Plan lowest = plan;
    for (; isSmallStep(lowest); lowest = ((Plan.Unary) lowest).input()) {
      steps.add(0, lowest);
    }
    return lowest instanceof Plan.Aggregate aggregate
            && aggregate.input() instanceof Plan.Scan scan
            && scan.source().countsExactly()
            && staysSmall(aggregate)
        ? new SmallPlan(scan, aggregate, steps)
        : null;
  }

  /** If so, only a {@link CodedPlan} may run it, which sees their size before it merges any. */
  boolean mergesBitmaps() {
    for (int i = 0; i < aggregate.calls().size(); i++) {
      if (mergesBitmaps(aggregate.calls().get(i))) {
        return true;
      }
    }
    return false;
  }

  private static boolean mergesBitmaps(AggregateCall call) {
    return call.merging() && call.function() instanceof BitmapCount;
  }

  /** Whether the scan's input is small enough. */
  static boolean takes(long rows, Execution execution) {
    return rows <= (long) MOST_BATCHES * execution.batchSize();
  }

  private static boolean isSmallStep(Plan plan) {
    return (plan instanceof Plan.Project project && staySmall(project.expressions()))
        || (plan instanceof Plan.Sort sort && sort.limit() > 0)
        || (plan instanceof Plan.Limit limit && limit.count() > 0);
  }

  private static boolean staysSmall(Plan.Aggregate aggregate) {
    for (int i = 0; i < aggregate.calls().size(); i++) {
      AggregateCall call = aggregate.calls().get(i);
      boolean mayBeLarge =
          call.function().hasGrowingState()
              || call.function().stateType().kind() == TypeKind.VARBINARY;
      if ((mayBeLarge && !mergesBitmaps(call))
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

  /** {@code input} is the scan's, which it {@link #takes}. */
  Cursor<Batch> run(Pipeline input, Execution execution) {
    return finish(groups(input), null, execution);
  }

  /**
   * Runs the steps.
   *
   * @param groups the aggregate's rows; null if there are none
   * @param memory given back after the last row
   */
  Cursor<Batch> finish(@Nullable Batch groups, @Nullable Reservation memory, Execution execution) {
    Batch rows = groups;
    for (int i = 0; i < steps.size() && rows != null; i++) {
      rows = apply(steps.get(i), rows, execution);
    }
    return new Output(rows == null ? Batch.EMPTY : rows, execution.batchSize(), memory);
  }

  /** Null if the step leaves no rows. */
  private static @Nullable Batch apply(Plan plan, Batch rows, Execution execution) {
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

  private @Nullable Batch groups(Pipeline input) {
    HashAggregation groups = new HashAggregation(aggregate.keys(), aggregate.calls());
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

  private static final class Output implements Cursor<Batch> {
    private final Batch rows;
    private final int batchSize;
    private final @Nullable Reservation memory;
    private int done;

    Output(Batch rows, int batchSize, @Nullable Reservation memory) {
      this.rows = rows;
      this.batchSize = batchSize;
      this.memory = memory;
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
}
