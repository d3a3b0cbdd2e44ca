package io.halite.planner.translate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Draws;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.OrderKey;
import io.halite.planner.logical.Select;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlSelect;

/**
 * Gives each use of a WITH item or a view the same relations, if they could give other rows each
 * time. Lowering then computes those once, so that this finds its row even for a DOUBLE:
 *
 * <pre>
 * WITH t AS (SELECT k, COUNT(*) AS n, SUM(x) AS s FROM f GROUP BY k)
 * SELECT k, n FROM t WHERE s = (SELECT MAX(s) FROM t)
 * </pre>
 */
final class NamedSelects {
  private final ColumnIds ids;
  private IdentityHashMap<SqlSelect, Select> firstUses = new IdentityHashMap<>(0);

  NamedSelects(ColumnIds ids) {
    this.ids = ids;
  }

  Select use(SqlSelect written, Supplier<Select> translation) {
    Select first = firstUses.get(written);
    if (first != null && isShared(first)) {
      return again(first);
    }
    Select rows = translation.get();
    firstUses.putIfAbsent(written, rows);
    return rows;
  }

  /** Translates a part of the query in which the same words may mean something else. */
  Select apart(Supplier<Select> translation) {
    IdentityHashMap<SqlSelect, Select> outside = firstUses;
    firstUses = new IdentityHashMap<>(0);
    Select rows = translation.get();
    firstUses = outside;
    return rows;
  }

  private static boolean isShared(Select rows) {
    // Tables stay in their reader's block, where a model can match them.
    boolean joinsTables =
        rows.block().inputs().stream()
            .anyMatch(input -> input.isInner() && input.relation() instanceof Relation.Table);
    Relation whole = new Relation.Union(List.of(rows), List.of());
    return !joinsTables
        && Draws.holds(whole, Draws::dependsOnOrder)
        // Each use of a view draws random values of its own.
        && !Draws.holds(whole, Draws::isRandom)
        && References.outer(rows).isEmpty();
  }

  /** The same rows in the same order, under ids of their own. */
  private Select again(Select first) {
    List<OrderKey> order =
        first.block().only() instanceof Relation.Top top ? top.orderBy() : List.of();
    List<Expr> values = Lists.concat(first.fields(), Lists.map(order, OrderKey::value));
    Relation rows = new Select(first.block(), values).materialize(ids);
    List<ColumnRef> columns = rows.columns();
    int width = first.fields().size();
    List<OrderKey> keys = new ArrayList<>();
    for (OrderKey key : order) {
      keys.add(new OrderKey(columns.get(width + keys.size()), key.descending(), key.nullsFirst()));
    }
    Relation ordered = keys.isEmpty() ? rows : new Relation.Top(Block.of(rows), keys, null, null);
    return new Select(Block.of(ordered), List.copyOf(columns.subList(0, width)));
  }
}
