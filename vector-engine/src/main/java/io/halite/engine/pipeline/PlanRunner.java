package io.halite.engine.pipeline;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Plan;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs plans. No batch that it yields is empty, or larger than the execution's batch size. What a
 * run reserves or spills is freed when it ends, however it ends.
 */
public final class PlanRunner {
  private PlanRunner() {}

  /**
   * Streams the rows, in scan order where the plan gives no other and no join spills. Operators
   * that need all their input, such as a sort, have run by the time it returns.
   */
  public static Cursor<Batch> open(Plan plan, Execution execution) {
    SmallPlan small = SmallPlan.of(plan);
    CodedPlan coded = small == null ? null : CodedPlan.of(small);
    Cursor<Batch> rows = coded == null ? null : coded.run(null, execution);
    return rows != null ? rows : openUncoded(plan, small, execution);
  }

  /** The same, where the caller keeps the plan's {@link CodedPlan}, and has tried it. */
  public static Cursor<Batch> openUncoded(Plan plan, Execution execution) {
    return openUncoded(plan, SmallPlan.of(plan), execution);
  }

  private static Cursor<Batch> openUncoded(
      Plan plan, @Nullable SmallPlan small, Execution execution) {
    if (small == null || small.mergesBitmaps()) {
      return open(plan, execution, null);
    }
    execution.checkCancelled();
    ScanReader.Found found = ScanReader.find(small.scan(), execution);
    Pipeline input = found.pipeline(null);
    return SmallPlan.takes(input.estimatedRows(), execution)
        ? small.run(input, execution)
        : open(plan, execution, null, found, null);
  }

  /** The same, recording each operator's rows and time. */
  public static Cursor<Batch> open(Plan plan, Execution execution, @Nullable Profile profile) {
    return open(plan, execution, profile, null, null);
  }

  public static Cursor<Batch> open(
      Plan plan,
      Execution execution,
      @Nullable Profile profile,
      ScanReader.@Nullable Found onlyScan,
      @Nullable Detour detour) {
    Execution scope = execution.newScope();
    try {
      return new Scoped(
          new OrderedCursor(new Pipelines(scope, profile, onlyScan, detour).start(plan), scope),
          scope);
    } catch (RuntimeException | Error failure) {
      scope.scratch().close();
      throw failure;
    }
  }

  /** Streams the rows as {@link #open} does, to the calling thread. */
  public static void forEach(Plan plan, Execution execution, Consumer<Batch> consumer) {
    try (Cursor<Batch> rows = open(plan, execution)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        consumer.accept(batch);
      }
    }
  }

  /**
   * Pushes the rows into a sink for each thread that takes part, and returns those: at least one.
   */
  public static <S extends BatchSink> List<S> drain(
      Plan plan, Execution execution, Supplier<? extends S> sinks) {
    return execution.scoped(
        scope -> new Pipelines(scope, null, null, null).start(plan).drain(scope, sinks));
  }

  /** All the rows, in memory or on disk, until they are closed or the execution's scope ends. */
  public static Rows store(Plan plan, Execution execution) {
    return new Pipelines(execution, null, null, null).collect(plan);
  }

  private record Scoped(Cursor<Batch> rows, Execution scope) implements Cursor<Batch> {
    @Override
    public @Nullable Batch next() {
      Batch batch = null;
      try {
        batch = rows.next();
        return batch;
      } finally {
        if (batch == null) {
          close();
        }
      }
    }

    @Override
    public void close() {
      try {
        rows.close();
      } finally {
        scope.scratch().close();
      }
    }
  }
}
