package io.halite.storage.parquet;

import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import io.halite.storage.parquet.Levels.Scope;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a leaf's levels for some rows, and its values too unless only the shape is wanted. */
final class LeafReader {
  private final Field.Leaf leaf;
  private final ColumnReader column;
  private final Levels levels = new Levels();
  private final @Nullable RepeatedReader repeated;

  /** Without the NULLs, if the leaf is repeated. */
  private Vector values = new ObjectVector(new Object[0], 0);

  LeafReader(Field.Leaf leaf, ColumnReader column, long entries, boolean withValues) {
    this.leaf = leaf;
    this.column = column;
    repeated =
        leaf.repetition() == 0 && withValues
            ? null
            : new RepeatedReader(column, entries, levels, withValues);
  }

  void load(long first, Selection rows) throws IOException {
    values = repeated == null ? column.read(first, rows, levels) : repeated.read(first, rows);
  }

  /** In place of loading a leaf that is not repeated. */
  Sieve.Sifted sift(long first, Selection rows, Sieve sieve) throws IOException {
    return column.sift(first, rows, levels, sieve);
  }

  Levels levels() {
    return levels;
  }

  /** One value for each of the {@code size} rows or elements that the leaf belongs to. */
  Vector values(Scope scope, int size) {
    if (repeated == null) {
      return values;
    }
    if (values.size() == size) {
      return column.finish(values);
    }
    boolean[] nulls = levels.nulls(scope, leaf.definition(), size);
    if (nulls == null || values.size() > size) {
      throw Malformed.error("a column's levels do not match its values");
    }
    return column.finish(NullableValues.spread(values, nulls, size));
  }
}
