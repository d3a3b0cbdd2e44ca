package io.halite.planner.advise;

import io.halite.planner.size.Size;
import io.halite.sql.parser.Tokens;
import io.halite.table.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement to run, or with none, some queries that nothing was found for.
 *
 * @param target the model or table
 * @param block which of its query's routes it is about, if there is one query
 */
public record Advice(
    Action action,
    @Nullable String target,
    @Nullable String statement,
    String reason,
    List<WorkloadQuery> queries,
    @Nullable Effect effect,
    int block) {

  /** In the order in which they are listed, which is one in which they can run. */
  public enum Action {
    DROP_MODEL,
    DROP_INDEX,
    CREATE_MODEL,
    ADD_INDEX,
    ADD_TABLE_INDEX,
    ADD_BLOOM_INDEX,
    BUILD,
    /** A person's indexes that look useless. Only a person drops those. */
    REVIEW,
    SKIP;

    public String label() {
      return Names.fold(name()).replace('_', ' ');
    }
  }

  /**
   * An estimate.
   *
   * @param size negative for what is dropped
   * @param savedRows the rows that the queries no longer scan, over all their runs
   * @param savedShare of the rows that the whole workload scans now
   */
  public record Effect(Size size, long savedRows, double savedShare) {}

  public static Advice skip(List<WorkloadQuery> queries, String reason) {
    return new Advice(Action.SKIP, null, null, reason, queries, null, -1);
  }

  static Advice build(String model, String reason, List<WorkloadQuery> queries, int block) {
    return new Advice(
        Action.BUILD,
        model,
        "BUILD MODEL " + Tokens.quoteIfNeeded(model),
        reason,
        queries,
        null,
        block);
  }
}
