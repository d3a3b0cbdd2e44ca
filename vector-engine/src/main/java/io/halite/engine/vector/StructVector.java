package io.halite.engine.vector;

import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * STRUCT values, a vector for each field. Every field is NULL where the struct is, so a field's
 * vector is the value of {@code struct.field} as it stands.
 */
public record StructVector(Vector[] fields, boolean @Nullable [] nulls, int size)
    implements Vector {
  /** Any vector of a STRUCT type, in this form. */
  public static StructVector of(DataType type, Vector vector) {
    if (vector instanceof StructVector structs) {
      return structs;
    }
    int size = vector.size();
    VectorBuilder[] builders = new VectorBuilder[type.members().size()];
    Arrays.setAll(builders, field -> new VectorBuilder(type.members().get(field).type(), size));
    for (int row = 0; row < size; row++) {
      List<?> values = (List<?>) vector.get(row);
      for (int field = 0; field < builders.length; field++) {
        builders[field].add(values == null ? null : values.get(field));
      }
    }
    Vector[] fields = new Vector[builders.length];
    Arrays.setAll(fields, field -> builders[field].build());
    return new StructVector(fields, Nulls.of(vector), size);
  }

  public Vector field(int index) {
    return fields[index];
  }

  @Override
  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  @Override
  public @Nullable Object get(int row) {
    if (isNull(row)) {
      return null;
    }
    @Nullable Object[] boxed = new Object[fields.length];
    for (int field = 0; field < boxed.length; field++) {
      boxed[field] = fields[field].get(row);
    }
    return Arrays.asList(boxed);
  }

  @Override
  public StructVector gather(int[] rows, int count) {
    Vector[] gathered = new Batch(fields, size).gather(rows, count).columns();
    return new StructVector(gathered, Nulls.gather(nulls, rows, count), count);
  }

  @Override
  public ObjectVector flatten() {
    return ObjectVector.boxing(this);
  }
}
