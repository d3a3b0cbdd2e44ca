package io.halite.planner.logical;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Puts expressions in place of some columns, and leaves the other columns alone. */
public final class Substitution {
  private Substitution() {}

  public static UnaryOperator<Expr> of(List<ColumnRef> columns, List<? extends Expr> values) {
    Map<Integer, Expr> byId = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      byId.put(columns.get(i).index(), values.get(i));
    }
    return expression ->
        Exprs.replace(
            expression, part -> part instanceof ColumnRef column ? byId.get(column.index()) : null);
  }
}
