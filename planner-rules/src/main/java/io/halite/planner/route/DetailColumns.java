package io.halite.planner.route;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Output;
import io.halite.planner.lower.Demand;
import io.halite.planner.lower.Routing.Part;
import io.halite.planner.match.ModelMatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a detail query takes from a block: columns, and expressions that a table index stores. */
final class DetailColumns {
  private final Block block;
  private final Demand demand;
  private final List<Output<Expr>> outputs = new ArrayList<>();
  private final Map<Expr, ColumnRef> stored = new HashMap<>();

  /** Just the block's own columns if there is no match. */
  DetailColumns(Block block, Demand demand, @Nullable ModelMatch match) {
    this.block = block;
    this.demand = demand;
    BitSet left = Exprs.columns(block.columns());
    demand.all().forEach(expression -> collect(expression, left, match));
  }

  private void collect(Expr expression, BitSet left, @Nullable ModelMatch match) {
    if (expression instanceof ColumnRef column && left.get(column.index())) {
      left.clear(column.index());
      outputs.add(new Output<>(column, column));
    } else if (expression instanceof Expr.Call call) {
      ColumnRef column = match == null ? null : storedColumn(call, match);
      if (column == null) {
        call.arguments().forEach(argument -> collect(argument, left, match));
      } else {
        if (!stored.containsValue(column)) {
          outputs.add(new Output<>(column, call));
        }
        stored.put(call, column);
      }
    }
  }

  private static @Nullable ColumnRef storedColumn(Expr.Call call, ModelMatch match) {
    for (ColumnRef column : match.stored().dimensions(call)) {
      if (match.model().tableSlots().get(match.stored().slot(column))) {
        return column;
      }
    }
    return null;
  }

  boolean hasExpressions() {
    return !stored.isEmpty();
  }

  Question question() {
    return new Question(Question.Kind.ROWS, block, outputs, List.of(), demand.first());
  }

  /** An expression of the demand's, over the question's columns. */
  Expr rewrite(Expr expression) {
    return stored.isEmpty() ? expression : Exprs.replace(expression, stored::get);
  }

  /** Whether some part would compute what can fail on rows where the query need not compute it. */
  boolean risksAnError(List<Part> parts) {
    for (int i = 0; i < outputs.size(); i++) {
      for (Part part : parts) {
        if (Exprs.canFail(part.keys().get(i))
            && !demand.evaluated().contains(outputs.get(i).value())) {
          return true;
        }
      }
    }
    return false;
  }
}
