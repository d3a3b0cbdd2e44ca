package io.halite.planner.logical;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ExprPrinter;

/** Writes expressions over a block with the names of its tables' columns, for messages. */
public record ColumnNames(Block block) {
  public String print(Expr expression) {
    return ExprPrinter.print(expression, this::name);
  }

  public String print(AggregateCall call) {
    return Calls.print(call, this::print);
  }

  private String name(int id) {
    for (Input input : block.inputs()) {
      if (input.relation() instanceof Relation.Table table && table.columnIds().get(id)) {
        return table.columnNames().get(id - table.columns().get(0).index());
      }
      if (input.relation() instanceof Relation.Unnest unnest && unnest.columnIds().get(id)) {
        return (id == unnest.element().index() ? "UNNEST(" : "ORDINALITY(")
            + print(unnest.list())
            + ")";
      }
    }
    return "(subquery)";
  }
}
