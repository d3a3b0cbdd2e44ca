package io.halite.engine.exec;

import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.List;
import java.util.function.Supplier;

/** Runs plans. No batch that it yields is empty, or larger than the execution's batch size. */
public final class PlanRunner {
  private PlanRunner() {}

  /**
   * Streams the rows, in scan order where the plan gives no other. Operators that need all their
   * input, such as a sort, have run by the time it returns.
   */
  public static Cursor<Batch> open(Plan plan, Execution execution) {
    return new OrderedCursor(new Pipelines(execution, null).start(plan), execution);
  }

  /** The same, recording each operator's rows and time. */
  public static Cursor<Batch> open(Plan plan, Execution execution, Profile profile) {
    return new OrderedCursor(new Pipelines(execution, profile).start(plan), execution);
  }

  public static List<Batch> collect(Plan plan, Execution execution) {
    return new Pipelines(execution, null).start(plan).collect(execution);
  }

  /**
   * Pushes the rows into a sink for each thread that takes part, and returns those: at least one.
   */
  public static <S extends BatchSink> List<S> drain(
      Plan plan, Execution execution, Supplier<? extends S> sinks) {
    return new Pipelines(execution, null).start(plan).drain(execution, sinks);
  }
}
