package io.halite.job;

import io.halite.build.BuildProgress;
import io.halite.build.BuildResult;
import io.halite.catalog.Job;
import io.halite.engine.exec.Execution;
import io.halite.error.HaliteException;
import io.halite.table.TableName;
import java.util.Set;

/** What a queue needs from its database. */
public interface JobWork {
  /** For a job that no statement waits for. */
  Execution newBackgroundExecution();

  /** Whether this process has what an order needs, and so may take it over from another. */
  default boolean canPerform(Job.Order order) {
    return true;
  }

  /** The tables and views that an order would read now. */
  Set<TableName> tablesOf(Job.Order order);

  /** Does what is left of a job's order. */
  BuildResult perform(Job job, Execution execution, BuildProgress progress);

  /** Gives any failure a code and a message. */
  HaliteException explain(Throwable failure);
}
