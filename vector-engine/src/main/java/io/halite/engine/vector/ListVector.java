package io.halite.engine.vector;

import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ARRAY values, or MAP values, whose elements are a {@link StructVector} of keys and values. A row
 * has the elements from its offset up to the next row's. The first offset is 0, a NULL row has no
 * elements, and every element belongs to a row.
 */
public record ListVector(int[] offsets, boolean @Nullable [] nulls, Vector elements, int size)
    implements Vector {
  /** Any vector of an ARRAY or MAP type, in this form. */
  public static ListVector of(DataType type, Vector vector) {
    if (vector instanceof ListVector lists) {
      return lists;
    }
    int size = vector.size();
    int[] offsets = new int[size + 1];
    VectorBuilder elements = new VectorBuilder(type.element(), size);
    for (int row = 0; row < size; row++) {
      if (vector.get(row) instanceof List<?> list) {
        for (Object element : list) {
          elements.add(element);
        }
      }
      offsets[row + 1] = elements.size();
    }
    return new ListVector(offsets, Nulls.of(vector), elements.build(), size);
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  /** Lists of the same lengths, holding other elements. */
  public ListVector withElements(Vector others) {
    return new ListVector(offsets, nulls, others, size);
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
    @Nullable Object[] boxed = new Object[length(row)];
    for (int i = 0; i < boxed.length; i++) {
      boxed[i] = elements.get(offsets[row] + i);
    }
    return Arrays.asList(boxed);
  }

  @Override
  public ListVector gather(int[] rows, int count) {
    int[] starts = new int[count + 1];
    for (int i = 0; i < count; i++) {
      starts[i + 1] = Math.addExact(starts[i], length(rows[i]));
    }
    int[] picked = new int[starts[count]];
    for (int i = 0; i < count; i++) {
      int shift = offsets[rows[i]] - starts[i];
      for (int position = starts[i]; position < starts[i + 1]; position++) {
        picked[position] = position + shift;
      }
    }
    return new ListVector(
        starts, Nulls.gather(nulls, rows, count), elements.gather(picked, picked.length), count);
  }

  @Override
  public ObjectVector flatten() {
    return ObjectVector.boxing(this);
  }
}
