package io.halite.planner.translate;

import com.google.common.base.Suppliers;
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
import io.halite.sql.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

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
  /** {@code sharing} is worked out at the second use, which most selects do not have. */
  private record FirstUse(Select rows, Supplier<Sharing> sharing) {}

  private enum Sharing {
    NEVER,
    ALWAYS,
    /** An enclosing item that is itself used twice gives it another outer row each time. */
    UNDER_THE_SAME_OUTER_ROW
  }

  private final ColumnIds ids;
  private Map<Origin, FirstUse> firstUses = new HashMap<>();

  NamedSelects(ColumnIds ids) {
    this.ids = ids;
  }

  Select use(Origin.NamedSelect written, Supplier<Select> translation) {
    FirstUse first = firstUses.get(written);
    if (first != null && first.sharing.get() == Sharing.ALWAYS) {
      return again(first.rows);
    }
    Select rows = translation.get();
    if (first != null && first.sharing.get() == Sharing.NEVER) {
      return rows;
    }
    if (first != null && References.outer(rows).equals(References.outer(first.rows))) {
      return again(first.rows);
    }
    firstUses.put(written, new FirstUse(rows, Suppliers.memoize(() -> sharing(rows))));
    return rows;
  }

  /** The rows that several aggregates of one GROUP BY read, with the same random values too. */
  Select grouped(Origin.GroupedRows key, Supplier<Select> translation) {
    FirstUse first = firstUses.get(key);
    if (first == null) {
      first = new FirstUse(Draws.repeatable(translation.get(), ids), () -> Sharing.ALWAYS);
      firstUses.put(key, first);
    }
    return first.rows;
  }

  /** Translates a part of the query in which the same words may mean something else. */
  Select apart(Supplier<Select> translation) {
    Map<Origin, FirstUse> outside = firstUses;
    firstUses = new HashMap<>();
    Select rows = translation.get();
    firstUses = outside;
    return rows;
  }

  private static Sharing sharing(Select rows) {
    // Tables stay in their reader's block, where a model can match them.
    boolean joinsTables =
        rows.block().inputs().stream()
            .anyMatch(input -> input.isInner() && input.relation() instanceof Relation.Table);
    // Each use of a view draws random values of its own.
    if (joinsTables
        || !Draws.holds(rows.block(), Draws::dependsOnOrder)
        || Draws.holdsRandom(rows)) {
      return Sharing.NEVER;
    }
    return References.outer(rows).isEmpty() ? Sharing.ALWAYS : Sharing.UNDER_THE_SAME_OUTER_ROW;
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
