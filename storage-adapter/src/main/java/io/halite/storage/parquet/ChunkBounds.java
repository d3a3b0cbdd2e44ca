package io.halite.storage.parquet;

import io.halite.engine.vector.Selection;
import io.halite.error.HaliteException;
import io.halite.storage.parquet.ColumnType.Form;
import io.halite.type.Bounds;
import io.halite.type.Values;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The part of a column chunk's statistics that is safe to prune by. */
final class ChunkBounds {
  private ChunkBounds() {}

  static Bounds of(@Nullable Statistics statistics, Field.Leaf leaf, Trust trust, long entries) {
    ColumnType column = leaf.stored();
    boolean optional = leaf.definition() > 0;
    if (statistics == null) {
      return new Bounds(null, null, optional, true);
    }
    boolean counted =
        optional
            && trust.nullCounts()
            && statistics.isSetNull_count()
            && statistics.null_count >= 0;
    // Some writers do not count a value as NULL when it is its parent that is.
    boolean mayHaveNull = leaf.nested() || (optional && !(counted && statistics.null_count == 0));
    // Others count too many, and then the bounds show that there is a value.
    boolean mayHaveValue =
        !(counted && statistics.null_count == entries)
            || statistics.isSetMin_value()
            || statistics.isSetMin();
    if (!trust.bounds()) {
      return new Bounds(null, null, mayHaveNull, mayHaveValue);
    }
    Object min = null;
    Object max = null;
    if (statistics.isSetMin_value() && statistics.isSetMax_value()) {
      min = decode(statistics.getMin_value(), column);
      max = decode(statistics.getMax_value(), column);
    } else if (isSigned(column) && statistics.isSetMin() && statistics.isSetMax()) {
      min = decode(statistics.getMin(), column);
      max = decode(statistics.getMax(), column);
    }
    if (isNaN(min) || isNaN(max) || (min != null && Values.compare(min, max) > 0)) {
      return new Bounds(null, null, mayHaveNull, mayHaveValue);
    }
    // Writers leave NaN out of the maximum, though SQL puts it above every number.
    boolean mayHaveNaN =
        column.type().isFloating() && !(statistics.isSetNan_count() && statistics.nan_count == 0);
    boolean cut = statistics.isSetIs_max_value_exact() && !statistics.is_max_value_exact;
    return new Bounds(min, mayHaveNaN || cut ? null : max, mayHaveNull, mayHaveValue);
  }

  /** The deprecated fields were compared as signed numbers or signed bytes, whatever the type. */
  private static boolean isSigned(ColumnType column) {
    return switch (column.physical()) {
      case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> column.form() != Form.UNSIGNED;
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> false;
    };
  }

  private static boolean isNaN(@Nullable Object value) {
    return value instanceof Double number && number.isNaN();
  }

  private static @Nullable Object decode(byte[] bytes, ColumnType column) {
    try {
      if (column.physical() == Type.BYTE_ARRAY) {
        return column.fromBytes(bytes, 0, bytes.length);
      }
      if (bytes.length != Math.max(1, column.width())) {
        return null;
      }
      byte[] padded = Arrays.copyOf(bytes, bytes.length + LittleEndian.PADDING);
      ByteInput input = new ByteInput(padded, 0, bytes.length);
      return PlainValues.open(column, input, 1).read(0, Selection.all(1)).get(0);
    } catch (HaliteException notAValue) {
      return null; // Such as text that was cut within a character.
    }
  }
}
