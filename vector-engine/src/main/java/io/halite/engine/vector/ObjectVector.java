package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/** Boxed values, with null for NULL: text, binary, nested values and decimals past a long. */
public record ObjectVector(@Nullable Object[] values, int size) implements Vector {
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
