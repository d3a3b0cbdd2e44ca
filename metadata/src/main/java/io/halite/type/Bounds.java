package io.halite.type;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What some rows of a column may hold. Bounds may be looser than the rows, never tighter.
 *
 * @param min no value is lower; null if unknown
 * @param max no value is higher; null if unknown
 */
public record Bounds(
    @Nullable Object min, @Nullable Object max, boolean mayHaveNull, boolean mayHaveValue)
    implements Serializable {
  public static final Bounds UNKNOWN = new Bounds(null, null, true, true);
  public static final Bounds EMPTY = new Bounds(null, null, false, false);

  /** Bounds that hold for the rows of both. */
  public Bounds union(Bounds other) {
    boolean nulls = mayHaveNull || other.mayHaveNull;
    if (!mayHaveValue || !other.mayHaveValue) {
      Bounds valued = mayHaveValue ? this : other;
      return new Bounds(valued.min, valued.max, nulls, valued.mayHaveValue);
    }
    Object low =
        min == null || other.min == null
            ? null
            : Values.compare(min, other.min) <= 0 ? min : other.min;
    // An unknown maximum is null, which sorts last.
    Object high = Values.compare(max, other.max) >= 0 ? max : other.max;
    return new Bounds(low, high, nulls, true);
  }
}
