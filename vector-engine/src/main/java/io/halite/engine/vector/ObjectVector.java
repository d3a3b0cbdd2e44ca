package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/**
 * Boxed values, with null for NULL: text, binary, nested values and decimals past a long.
 *
 * @param ascending whether each is known to be greater than the one before, NULL being the greatest
 */
public record ObjectVector(@Nullable Object[] values, int size, boolean ascending)
    implements Vector {
  public ObjectVector(@Nullable Object[] values, int size) {
    this(values, size, false);
  }

  static ObjectVector boxing(Vector vector) {
    @Nullable Object[] values = new Object[vector.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = vector.get(row);
    }
    return new ObjectVector(values, values.length);
  }

  @Override
  public boolean isNull(int row) {
    return values[row] == null;
  }

  @Override
  public @Nullable Object get(int row) {
    return values[row];
  }

  @Override
  public ObjectVector gather(int[] rows, int count) {
    @Nullable Object[] gathered = new Object[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = values[rows[i]];
    }
    return new ObjectVector(gathered, count);
  }

  @Override
  public ObjectVector flatten() {
    return this;
  }
}
