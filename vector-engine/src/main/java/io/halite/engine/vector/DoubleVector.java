package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/** FLOAT and DOUBLE values. {@code nulls} may be absent if none is. */
public record DoubleVector(double[] values, boolean @Nullable [] nulls, int size)
    implements Vector {
  @Override
  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  @Override
  public @Nullable Object get(int row) {
    return isNull(row) ? null : values[row];
  }

  @Override
  public DoubleVector gather(int[] rows, int count) {
    double[] from = values;
    double[] gathered = new double[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = from[rows[i]];
    }
    return new DoubleVector(gathered, Nulls.gather(nulls, rows, count), count);
  }

  @Override
  public DoubleVector flatten() {
    return this;
  }
}
