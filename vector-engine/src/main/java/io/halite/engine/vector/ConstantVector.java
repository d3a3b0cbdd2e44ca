package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/** The first value of the flat vector {@code value}, repeated. */
public record ConstantVector(Vector value, int size) implements Vector {
  public ConstantVector {
    value = value.flatten();
  }

  @Override
  public boolean isNull(int row) {
    return value.isNull(0);
  }

  @Override
  public @Nullable Object get(int row) {
    return value.get(0);
  }

  @Override
  public ConstantVector gather(int[] rows, int count) {
    return new ConstantVector(value, count);
  }

  @Override
  public Vector flatten() {
    return value.gather(new int[size], size);
  }
}
