package io.halite.engine.expr.kernel;

import io.halite.type.DataType;
import java.math.RoundingMode;

/** Rounds numbers to some digits after the point, or before it if their count is negative. */
public final class RoundingKernels {
  /** No type has digits further from the point. */
  private static final int MOST_DIGITS = 400;

  private RoundingKernels() {}

  public static Kernel of(DataType from, long wanted, RoundingMode mode, DataType to) {
    int digits = (int) Math.max(-MOST_DIGITS, Math.min(MOST_DIGITS, wanted));
    if (from.isFloating()) {
      double factor = StrictMath.pow(10, Math.abs(digits));
      boolean single = from.equals(DataType.FLOAT);
      return Kernels.doubles(
          value -> {
            double rounded =
                digits < 0
                    ? whole(value / factor, mode) * factor
                    : whole(value * factor, mode) / factor;
            rounded = single ? (float) rounded : rounded;
            return Double.isFinite(rounded)
                ? rounded
                : digits < 0 && Double.isFinite(value) ? 0 : value;
          });
    }
    if (digits >= from.scale() || (digits == to.scale() && mode == RoundingMode.HALF_UP)) {
      return ExactKernels.rescale(from, 1, to);
    }
    return ExactKernels.round(from, digits, mode, to);
  }

  private static double whole(double value, RoundingMode mode) {
    double size = Math.abs(value);
    double below = Math.floor(size);
    return switch (mode) {
      case FLOOR -> Math.floor(value);
      case CEILING -> Math.ceil(value);
      case HALF_EVEN -> Math.rint(value);
      case DOWN -> Math.copySign(below, value);
      case HALF_UP -> Math.copySign(size - below >= 0.5 ? below + 1 : below, value);
      case UP, HALF_DOWN, UNNECESSARY -> throw new IllegalArgumentException(mode.name());
    };
  }
}
