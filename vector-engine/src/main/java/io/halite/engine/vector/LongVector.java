package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/**
 * Booleans, integers, unscaled decimals, dates and times. {@code nulls} may be absent if none is.
 */
public record LongVector(long[] values, boolean @Nullable [] nulls, int size) implements Vector {
  @Override
  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  @Override
  public @Nullable Object get(int row) {
    return isNull(row) ? null : values[row];
  }

  @Override
  public LongVector gather(int[] rows, int count) {
    long[] from = values;
    long[] gathered = new long[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = from[rows[i]];
    }
    return new LongVector(gathered, Nulls.gather(nulls, rows, count), count);
  }

  @Override
  public LongVector flatten() {
    return this;
  }
}
