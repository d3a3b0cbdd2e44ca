package io.halite.engine.aggregate;

import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.hash.EntryMemo;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of some columns become the 32-bit ids in a bitmap. One INTEGER or narrower column is
 * its own id. Anything else is looked up in a dictionary.
 */
public record Identifiers(List<DataType> types, @Nullable ValueIds dictionary)
    implements Serializable {
  public Identifiers {
    types = List.copyOf(types);
  }

  /** Null if values are their own ids. Several columns and nested values are packed as bytes. */
  @Nullable DataType dictionaryType() {
    DataType type = types.get(0);
    if (isPacked()) {
      return DataType.VARBINARY;
    }
    if (type.kind() == TypeKind.BOOLEAN || (type.isInteger() && type.kind() != TypeKind.BIGINT)) {
      return null;
    }
    return switch (type.kind().representation()) {
      case LONG -> type.isWide() ? type : DataType.BIGINT;
      case DOUBLE -> DataType.DOUBLE;
      case OBJECT -> type;
    };
  }

  Identifiers with(ValueIds replacement) {
    return new Identifiers(types, replacement);
  }

  /** Gives the ids of rows that have no NULL. Each thread needs its own. */
  EntryMemo.Mapping newEncoder() {
    if (dictionaryType() == null) {
      return (columns, count, ids) -> {
        long[] values = ((LongVector) columns[0].flatten()).values();
        for (int row = 0; row < count; row++) {
          ids[row] = (int) values[row];
        }
      };
    }
    return new EntryMemo(this::lookUp)::map;
  }

  private void lookUp(Vector[] columns, int count, int[] ids) {
    Objects.requireNonNull(dictionary, "Rows cannot be added to a bitmap with no dictionary")
        .encode(isPacked() ? pack(columns, count) : columns[0].flatten(), ids);
  }

  private boolean isPacked() {
    return types.size() > 1 || !types.get(0).members().isEmpty();
  }

  private static Vector pack(Vector[] columns, int count) {
    Object[] packed = new Object[count];
    Arrays.setAll(
        packed,
        row -> {
          ValueCodec codec = new ValueCodec();
          for (Vector column : columns) {
            codec.add(ValueCodec.canonical(Objects.requireNonNull(column.get(row))));
          }
          return codec.toBytes();
        });
    return new ObjectVector(packed, count);
  }
}
