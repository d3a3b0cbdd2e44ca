package io.halite.engine.vector;

/** Doubles as longs in the order of {@link Double#compare}. */
public final class OrderedBits {
  private OrderedBits() {}

  public static long of(double value) {
    return flipNegative(Double.doubleToLongBits(value));
  }

  public static double toDouble(long ordered) {
    return Double.longBitsToDouble(flipNegative(ordered));
  }

  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
