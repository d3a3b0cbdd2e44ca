package io.halite.engine.pipeline;

import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs some of a plan's operators in another way than {@link Pipelines} would. */
public interface Detour {
  /** Null leaves the operator to the pipelines. */
  @Nullable Pipeline start(Plan plan, List<PushedKeys> pushed, Pipelines pipelines);

  /** Hears of a join whose build side fits in memory, before its probe side is started. */
  default void built(Plan.Join plan, BuiltJoin join, List<Batch> rows, long bytes) {}
}
