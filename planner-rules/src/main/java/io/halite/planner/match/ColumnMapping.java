package io.halite.planner.match;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Simplifier;
import io.halite.planner.logical.Relation;
import io.halite.planner.model.FlatTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The query's column for each of a flat table's columns that the query has. */
final class ColumnMapping {
  private final Map<Integer, ColumnRef> columns = new HashMap<>();

  void put(FlatTable.Member member, Relation scan) {
    for (int i = 0; i < member.width(); i++) {
      columns.put(member.offset() + i, scan.columns().get(i));
    }
  }

  void put(FlatTable.Unnest unnest, Relation rows) {
    for (int i = 0; i < rows.columns().size(); i++) {
      put(unnest.rows().columns().get(i), rows.columns().get(i));
    }
  }

  void put(ColumnRef flatColumn, ColumnRef queryColumn) {
    columns.put(flatColumn.index(), queryColumn);
  }

  void remove(FlatTable.Member member) {
    columns.keySet().removeIf(member::has);
  }

  /** Null if the expression reads a column that the query lacks. */
  @Nullable Expr toQuery(Expr flat) {
    if (flat instanceof ColumnRef column) {
      return columns.get(column.index());
    }
    if (Exprs.contains(
        flat, part -> part instanceof ColumnRef column && !columns.containsKey(column.index()))) {
      return null;
    }
    // The canonical order of operands depends on the columns' numbers.
    return Simplifier.simplify(
        Exprs.replace(
            flat, part -> part instanceof ColumnRef column ? columns.get(column.index()) : null));
  }

  @Nullable List<Expr> toQuery(List<Expr> flat) {
    List<Expr> mapped = new ArrayList<>();
    for (Expr expression : flat) {
      Expr inQuery = toQuery(expression);
      if (inQuery == null) {
        return null;
      }
      mapped.add(inQuery);
    }
    return mapped;
  }
}
