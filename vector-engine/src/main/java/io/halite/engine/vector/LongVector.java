package io.halite.engine.vector;

import java.util.Arrays;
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
  public Vector slice(int from, int to) {
    return nulls == null
        ? new LongVector(Arrays.copyOfRange(values, from, to), null, to - from)
        : Vector.super.slice(from, to);
  }

  /** No value is further from zero than one more than this. */
  public static long magnitudeBits(long[] values, int count) {
    long bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= values[i] ^ (values[i] >> 63);
    }
    return bits;
  }

  @Override
  public LongVector flatten() {
    return this;
  }
}
