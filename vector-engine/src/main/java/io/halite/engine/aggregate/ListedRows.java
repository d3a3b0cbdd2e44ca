package io.halite.engine.aggregate;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** A function whose state is its distinct rows' values, one after another. */
interface ListedRows extends DistinctFunction, Divisible {
  List<DataType> argumentTypes();

  @Override
  default void skipRow(ByteBuffer state) {
    for (int i = argumentTypes().size(); i > 0; i--) {
      ValueCodec.read(state);
    }
  }

  /** Each argument as a column of {@link #group}'s input. */
  default List<Expr> columns() {
    List<DataType> types = argumentTypes();
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(i -> Exprs.column(i, types.get(i)))
        .toList();
  }

  /** Aggregates the rows that some states list in two steps, of which the second has no keys. */
  default Vector group(
      Iterable<Bytes> states, Groups first, AggregateCall last, Execution execution) {
    Grouping grouping = new Grouping(first.keys(), first.calls(), execution);
    BatchSink sink = grouping.newSink();
    for (Bytes state : states) {
      VectorBuilder[] columns = DistinctRows.newColumns(argumentTypes(), 0);
      DistinctRows.read(state, columns);
      sink.add(DistinctRows.build(columns));
    }
    try (Rows groups = grouping.finish(false)) {
      return LargeGroup.aggregate(groups, List.of(last), execution).column(0);
    }
  }
}
