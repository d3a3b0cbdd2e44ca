package io.halite.engine.sort;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.Batch;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row's place in an order: its value for each of the keys. */
public record Boundary(List<SortKey> keys, List<@Nullable Object> values) {
  public static Boundary at(List<SortKey> keys, Batch rows, int row) {
    List<@Nullable Object> values = new ArrayList<>();
    keys.forEach(key -> values.add(rows.column(key.column()).get(row)));
    return new Boundary(keys, values);
  }

  /** The values of the key at this position that come no later than its own. */
  public ValueSet upTo(int position) {
    SortKey key = keys.get(position);
    Object last = values.get(position);
    if (last == null) {
      return key.nullsFirst() ? ValueSet.NULL : ValueSet.ALL;
    }
    ValueSet earlier =
        key.descending()
            ? ValueSet.range(last, true, null, false)
            : ValueSet.range(null, false, last, true);
    return earlier.withNull(key.nullsFirst());
  }

  /** The same, less its own. */
  ValueSet before(int position) {
    return upTo(position).intersect(otherThan(position));
  }

  private ValueSet otherThan(int position) {
    Object value = values.get(position);
    return (value == null ? ValueSet.NULL : ValueSet.of(List.of(value))).complement();
  }

  public boolean precedes(Boundary other) {
    for (int i = 0; i < keys.size(); i++) {
      if (otherThan(i).contains(other.values.get(i))) {
        return other.upTo(i).contains(values.get(i));
      }
    }
    return false;
  }

  /** For one thread: passes those rows of these types that come no later, ties included. */
  public RowFilter newFilter(List<DataType> types) {
    int last = keys.size() - 1;
    Expr condition = test(last, upTo(last), types);
    for (int i = last - 1; i >= 0; i--) {
      // The first test rejects most rows, so that only a few meet the others.
      Expr rest = Exprs.or(List.of(test(i, before(i), types), condition));
      condition = Exprs.and(List.of(test(i, upTo(i), types), rest));
    }
    return new RowFilter(List.of(condition));
  }

  private Expr test(int position, ValueSet wanted, List<DataType> types) {
    int column = keys.get(position).column();
    return Constraints.toExpr(Exprs.column(column, types.get(column)), wanted);
  }
}
