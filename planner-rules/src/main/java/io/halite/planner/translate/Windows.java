package io.halite.planner.translate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.plan.WindowCall;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.OrderKey;
import io.halite.planner.logical.Select;
import io.halite.sql.function.RexTranslator;
import io.halite.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;

/** Collects the window calls of one projection. Calls over the same order share one sort. */
final class Windows {
  /** From the partition's first row to the current one. */
  static final WindowCall.Frame SO_FAR =
      new WindowCall.Frame(
          true,
          new WindowCall.Edge(WindowCall.EdgeKind.UNBOUNDED, null),
          new WindowCall.Edge(WindowCall.EdgeKind.CURRENT_ROW, null),
          WindowCall.Exclusion.NONE);

  private record Order(List<Expr> partitionBy, List<OrderKey> orderBy) {}

  private final ColumnIds ids;
  private final RexTranslator expressions;
  private final RowFilters rowFilters;
  private final Map<Order, Map<WindowCall, Output<WindowCall>>> calls = new LinkedHashMap<>();

  Windows(ColumnIds ids, RexTranslator expressions, RowFilters rowFilters) {
    this.rowFilters = rowFilters;
    this.ids = ids;
    this.expressions = expressions;
  }

  static Output<WindowCall> rowNumber(ColumnIds ids) {
    return ids.output(
        new WindowCall.Positional(
            WindowCall.Function.ROW_NUMBER, List.of(), SO_FAR, false, DataType.BIGINT));
  }

  /** With one more field, which counts the rows of each partition in no particular order. */
  static Select numbered(Select rows, List<Expr> partitionBy, ColumnIds ids) {
    Output<WindowCall> number = rowNumber(ids);
    Relation window = new Relation.Window(rows.block(), partitionBy, List.of(), List.of(number));
    return new Select(Block.of(window), Lists.concat(rows.fields(), List.of(number.column())));
  }

  Expr value(RexOver over) {
    List<OrderKey> orderBy =
        Lists.map(
            over.getWindow().orderKeys,
            key ->
                new OrderKey(
                    IntervalFunction.comparable(expressions.translate(key.getKey())),
                    key.getDirection().isDescending(),
                    key.getValue().contains(SqlKind.NULLS_FIRST)));
    Order order =
        new Order(
            Lists.map(
                expressions.translate(over.getWindow().partitionKeys),
                IntervalFunction::comparable),
            orderBy);
    return expressions.window(
        over,
        call ->
            calls
                .computeIfAbsent(order, absent -> new LinkedHashMap<>())
                .computeIfAbsent(call, ids::output)
                .column());
  }

  /** The block with a column for every call so far. */
  Block over(Block input) {
    Block block = input;
    for (Map.Entry<Order, Map<WindowCall, Output<WindowCall>>> window : calls.entrySet()) {
      Order order = window.getKey();
      order.partitionBy.forEach(rowFilters::note);
      order.orderBy.forEach(key -> rowFilters.note(key.value()));
      window.getValue().keySet().forEach(call -> Calls.expressions(call).forEach(rowFilters::note));
      block =
          Block.of(
              new Relation.Window(
                  block,
                  order.partitionBy,
                  order.orderBy,
                  List.copyOf(window.getValue().values())));
    }
    return block;
  }
}
