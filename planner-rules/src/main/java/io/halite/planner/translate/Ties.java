package io.halite.planner.translate;

import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.WindowCall;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.OrderKey;
import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** FETCH FIRST n ROWS WITH TIES, as the rows whose rank is at most the offset plus n. */
final class Ties {
  private Ties() {}

  static Relation top(
      Block rows, List<OrderKey> keys, @Nullable Expr offset, Expr fetch, ColumnIds ids) {
    Expr zero = Exprs.literal(0);
    Expr skipped =
        offset == null ? zero : Exprs.coalesce(Exprs.cast(offset, DataType.BIGINT), zero);
    Output<WindowCall> rank =
        ids.output(
            new WindowCall.Positional(
                WindowCall.Function.RANK, List.of(), Windows.SO_FAR, false, DataType.BIGINT));
    Expr last = Arithmetic.ADD.call(DataType.decimal(DataType.MAX_PRECISION, 0), skipped, fetch);
    Expr kept =
        Exprs.or(Exprs.isNull(fetch), Exprs.compare(Comparison.LESS_OR_EQUAL, rank.column(), last));
    Block ranked = Block.of(new Relation.Window(rows, List.of(), keys, List.of(rank)));
    // A count of zero keeps no row, and a negative one is an error.
    Expr limit =
        Exprs.when(
            Exprs.compare(Comparison.LESS_OR_EQUAL, fetch, zero),
            fetch,
            Exprs.nullOf(DataType.BIGINT));
    return new Relation.Top(ranked.where(List.of(kept)), keys, offset, limit);
  }
}
