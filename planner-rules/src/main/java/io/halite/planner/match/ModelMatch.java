package io.halite.planner.match;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Output;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.model.ResolvedModel.Partitioning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A model laid over a block. Every expression here is in the query's columns.
 *
 * @param filter the model's, which the query's must imply
 * @param rollups by the id of a call's column, the ways to get it from an index; there may be none
 */
public record ModelMatch(
    ResolvedModel model,
    JoinMatch joins,
    StoredColumns stored,
    List<Expr> filter,
    @Nullable Partitioning partitioning,
    Map<Integer, List<Rollup>> rollups) {

  /** Null if the model's filter cannot be stated in the query's columns. */
  static @Nullable ModelMatch of(
      Block block,
      List<Output<AggregateCall>> calls,
      ResolvedModel model,
      JoinMatch joins,
      ColumnIds ids) {
    StoredColumns stored = new StoredColumns(model, joins, ids);
    List<Expr> filter = stored.toQuery(model.flat().filter());
    if (filter == null) {
      return null;
    }
    Partitioning partitioning = model.partitioning();
    if (partitioning != null) {
      partitioning =
          Partitioning.of(Objects.requireNonNull(stored.toQuery(partitioning.expressions())));
    }
    MeasureRewriter rewriter = new MeasureRewriter(stored, joins);
    Map<Integer, List<Rollup>> rollups = new HashMap<>();
    for (Output<AggregateCall> call : calls) {
      // Unnesting will rewrite a call that reads an outer query's column, but not its rollups.
      boolean correlated =
          !Conjuncts.isSubset(
              Exprs.columns(Calls.expressions(call.value())), Exprs.columns(block.columns()));
      rollups.put(call.column().index(), correlated ? List.of() : rewriter.rollups(call.value()));
    }
    return new ModelMatch(model, joins, stored, filter, partitioning, rollups);
  }
}
