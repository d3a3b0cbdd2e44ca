package io.halite.storage.kept;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.io.Serializable;

/**
 * The rows whose value in a column of 64-bit numbers is from one limit to the other. NULL comes
 * before every value.
 */
public record Window(int column, long least, long most) implements Serializable {
  Window on(int otherColumn) {
    return new Window(otherColumn, least, most);
  }

  ValueSet values() {
    return ValueSet.range(
            least == Long.MIN_VALUE ? null : least,
            true,
            most == Long.MAX_VALUE ? null : most,
            true)
        .withNull(least == Long.MIN_VALUE);
  }

  /** Those of the candidates that are inside, given the column's value in every row. */
  Selection select(Vector column, Selection candidates) {
    LongVector flat = (LongVector) column.flatten();
    long[] values = flat.values();
    int[] inside = new int[candidates.count()];
    int count = 0;
    for (int i = 0; i < inside.length; i++) {
      int row = candidates.row(i);
      long value = flat.isNull(row) ? Long.MIN_VALUE : values[row];
      if (value >= least && value <= most) {
        inside[count++] = row;
      }
    }
    return Selection.of(inside, count, column.size());
  }
}
