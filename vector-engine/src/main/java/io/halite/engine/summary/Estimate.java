package io.halite.engine.summary;

import org.jspecify.annotations.Nullable;

/**
 * A reading that may differ between two sketches of the same rows. Its two limits, read from one
 * sketch, say what the other may give.
 */
public interface Estimate extends Reading {
  /** Which of three readings it is. */
  enum Side {
    BEST,
    LOWER,
    UPPER
  }

  Estimate side(Side side);

  /** Whether a value lies between two limits, any of which may be NULL. */
  boolean isWithin(@Nullable Object value, @Nullable Object lower, @Nullable Object upper);
}
