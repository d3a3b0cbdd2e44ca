package io.halite.planner.route;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation.Group;
import io.halite.planner.lower.Demand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a model is asked for: an aggregate's keys and calls, or with no calls a detail query's
 * columns.
 */
public record Question(
    Kind kind,
    Block block,
    List<Output<Expr>> keys,
    List<Output<AggregateCall>> calls,
    Demand.@Nullable First first) {
  /** What is wanted, and from which sort of index. */
  public enum Kind {
    GROUPS_FROM_CUBE,
    GROUPS_FROM_TABLE,
    ROWS
  }

  static Question of(Group group, Kind kind) {
    return new Question(kind, group.block(), group.keys(), group.calls(), null);
  }

  boolean isForTables() {
    return kind != Kind.GROUPS_FROM_CUBE;
  }
}
