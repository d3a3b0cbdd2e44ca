package io.halite.engine.expr.kernel;

import com.google.common.math.LongMath;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Integer and DECIMAL arithmetic. A loop over longs also gathers the highest bits of its inputs,
 * which bound every result; only a batch whose bound is too high is redone exactly.
 */
public final class ExactKernels {
  /** Below 2^63 by more than the rounding of a bound. */
  private static final double SAFE_IN_LONG = 9.2e18;

  private ExactKernels() {}

  /** A loop that gives null if it cannot vouch for its results. */
  private interface Attempt {
    @Nullable Vector apply(Vector[] arguments, int size);
  }

  /**
   * The left argument plus {@code sign} times the right.
   *
   * @param fit gives the value of a result that may be out of range
   */
  public static Kernel add(
      DataType left, DataType right, int sign, DataType result, Function<BigDecimal, Object> fit) {
    Kernel exact =
        exact(left, right, result, fit, sign > 0 ? BigDecimal::add : BigDecimal::subtract);
    if (!canRaise(left, result) || !canRaise(right, result)) {
      return exact;
    }
    long leftFactor = Decimals.power(result.scale() - left.scale());
    long rightFactor = sign * Decimals.power(result.scale() - right.scale());
    return orElse(
        exact,
        (arguments, size) -> {
          if (arguments[0] instanceof ConstantVector) {
            long constant = Kernels.longConstant(arguments[0]);
            return linear((LongVector) arguments[1], rightFactor, constant, leftFactor, result);
          }
          LongVector first = (LongVector) arguments[0];
          return arguments[1] instanceof LongVector second
              ? sum(first, leftFactor, second, rightFactor, result)
              : linear(first, leftFactor, Kernels.longConstant(arguments[1]), rightFactor, result);
        });
  }

  public static Kernel multiply(
      DataType left, DataType right, DataType result, Function<BigDecimal, Object> fit) {
    Kernel exact = exact(left, right, result, fit, BigDecimal::multiply);
    if (result.scale() != left.scale() + right.scale()) {
      return exact;
    }
    return orElse(
        exact,
        (arguments, size) -> {
          int flat = arguments[0] instanceof LongVector ? 0 : 1;
          LongVector first = (LongVector) arguments[flat];
          return arguments[1 - flat] instanceof LongVector second
              ? product(first, second, result)
              : linear(first, Kernels.longConstant(arguments[1 - flat]), 0, 0, result);
        });
  }

  /** {@code sign} times the one argument, in another exact type. */
  public static Kernel rescale(DataType from, int sign, DataType result) {
    Kernel exact =
        Kernels.values(
            result,
            value -> {
              BigDecimal number = Decimals.toBigDecimal(value, from.scale());
              return Decimals.fit(sign > 0 ? number : number.negate(), result);
            });
    if (canRaise(from, result)) {
      long factor = sign * Decimals.power(result.scale() - from.scale());
      if (factor == 1 && holdsEvery(result, from)) {
        return (arguments, size) -> arguments[0];
      }
      return orElse(
          exact,
          (arguments, size) ->
              factor == 1
                  ? inRange((LongVector) arguments[0], result)
                  : linear((LongVector) arguments[0], factor, 0, 0, result));
    }
    if (!canRaise(result, from)) {
      return exact;
    }
    long divisor = Decimals.power(from.scale() - result.scale());
    Kernel rounding = Kernels.longs(value -> sign * Decimals.divideRounding(value, divisor));
    return orElse(
        exact, (arguments, size) -> inRange((LongVector) rounding.apply(arguments, size), result));
  }

  /** The one argument with so many digits after its point, which are fewer than it has. */
  static Kernel round(DataType from, int digits, RoundingMode mode, DataType result) {
    Kernel exact =
        Kernels.values(
            result,
            value ->
                Decimals.fit(
                    Decimals.toBigDecimal(value, from.scale()).setScale(digits, mode), result));
    if (!isPowerInLong(from.scale() - digits) || !isPowerInLong(result.scale() - digits)) {
      return exact;
    }
    long divisor = Decimals.power(from.scale() - digits);
    long factor = Decimals.power(result.scale() - digits);
    Kernel rounding = Kernels.longs(value -> LongMath.divide(value, divisor, mode));
    return orElse(
        exact,
        (arguments, size) ->
            linear((LongVector) rounding.apply(arguments, size), factor, 0, 0, result));
  }

  public static Kernel abs(DataType type) {
    Kernel exact =
        Kernels.values(
            type, value -> Decimals.fit(Decimals.toBigDecimal(value, type.scale()).abs(), type));
    Kernel narrow = Kernels.longs(Math::abs);
    return orElse(
        exact,
        (arguments, size) ->
            inRange((LongVector) narrow.apply(arguments, size), 0, Decimals.maxLong(type)));
  }

  /**
   * FLOAT or DOUBLE values in an exact type.
   *
   * @param scaling gives the unscaled value, whose halves are then rounded away from zero
   * @param exact takes a batch with a value that is out of range, or past a long
   */
  public static Kernel fromDoubles(DoubleUnaryOperator scaling, DataType result, Kernel exact) {
    Kernel narrow =
        Kernels.doublesToLongs(
            value -> {
              double scaled = scaling.applyAsDouble(value);
              double size = Math.abs(scaled);
              long whole = Math.round(size);
              return size < SAFE_IN_LONG ? (scaled < 0 ? -whole : whole) : Long.MIN_VALUE;
            });
    return (arguments, size) -> {
      Vector results = inRangeUnlessLowest((LongVector) narrow.apply(arguments, size), result);
      return results == null ? exact.apply(arguments, size) : results;
    };
  }

  /** The remainder, or else the quotient truncated towards zero. */
  public static Kernel divide(DataType left, DataType right, boolean remainder, DataType result) {
    Kernel exact =
        exact(
            left,
            right,
            result,
            number -> Decimals.fit(number, result),
            (dividend, divisor) -> {
              if (divisor.signum() == 0) {
                throw Decimals.divisionByZero();
              }
              return remainder
                  ? dividend.remainder(divisor)
                  : dividend.divide(divisor, 0, RoundingMode.DOWN);
            });
    int scale = Math.max(left.scale(), right.scale());
    if (!isPowerInLong(Math.abs(left.scale() - right.scale()))
        || result.scale() != (remainder ? scale : 0)) {
      return exact;
    }
    Kernel narrow =
        Kernels.longPairs(
            (dividend, divisor) -> {
              if (divisor == 0) {
                throw Decimals.divisionByZero();
              }
              return remainder ? dividend % divisor : dividend / divisor;
            });
    return orElse(
        exact,
        (arguments, size) -> {
          Vector dividends = raised(arguments[0], scale - left.scale());
          Vector divisors = raised(arguments[1], scale - right.scale());
          if (dividends == null || divisors == null) {
            return null;
          }
          long constant = divisors instanceof ConstantVector ? Kernels.longConstant(divisors) : 0;
          if (constant > 0 && scale == 0 && holdsEvery(result, left)) {
            return byConstant((LongVector) dividends, constant, remainder);
          }
          // The one quotient that overflows a long wraps to its lowest value.
          return inRangeUnlessLowest(
              (LongVector) narrow.apply(new Vector[] {dividends, divisors}, size), result);
        });
  }

  /** With so many more digits after the point, or null if that may overflow a long. */
  private static @Nullable Vector raised(Vector longs, int digits) {
    return digits == 0
        ? longs
        : linear((LongVector) longs.flatten(), Decimals.power(digits), 0, 0, DataType.BIGINT);
  }

  private static boolean holdsEvery(DataType wider, DataType integer) {
    return integer.isInteger() && Decimals.maxLong(wider) >= Decimals.maxLong(integer);
  }

  /** Numbers of 32 bits are divided exactly by multiplying with the divisor's reciprocal. */
  private static Vector byConstant(LongVector dividends, long divisor, boolean remainder) {
    long[] values = dividends.values();
    long[] results = new long[dividends.size()];
    // It is 2^64 over the divisor, rounded up, which is below 2^63 only if that is above 2.
    long reciprocal = Long.divideUnsigned(-1, divisor) + 1;
    long bits = divisor > 2 ? divisor : -1;
    for (int row = 0; row < results.length; row++) {
      bits |= values[row];
      results[row] = Math.multiplyHigh(values[row], reciprocal);
    }
    if (bits >>> Integer.SIZE != 0) {
      for (int row = 0; row < results.length; row++) {
        results[row] = values[row] / divisor;
      }
    }
    if (remainder) {
      for (int row = 0; row < results.length; row++) {
        results[row] = values[row] - results[row] * divisor;
      }
    }
    return new LongVector(results, dividends.nulls(), results.length);
  }

  private static boolean canRaise(DataType from, DataType to) {
    return isPowerInLong(to.scale() - from.scale());
  }

  private static boolean isPowerInLong(int exponent) {
    return exponent >= 0 && exponent <= DataType.MAX_LONG_PRECISION;
  }

  private static Kernel exact(
      DataType left,
      DataType right,
      DataType result,
      Function<BigDecimal, Object> fit,
      BinaryOperator<BigDecimal> operator) {
    return Kernels.rows(
        result,
        row ->
            fit.apply(
                operator.apply(
                    Decimals.toBigDecimal(row[0], left.scale()),
                    Decimals.toBigDecimal(row[1], right.scale()))));
  }

  private static Kernel orElse(Kernel exact, Attempt narrow) {
    return (arguments, size) -> {
      Vector results = Kernels.areLongs(arguments) ? narrow.apply(arguments, size) : null;
      return results == null ? exact.apply(arguments, size) : results;
    };
  }

  private static @Nullable Vector linear(
      LongVector input, long factor, long constant, long constantFactor, DataType type) {
    long[] values = input.values();
    long[] results = new long[input.size()];
    long offset = constant * constantFactor;
    long bits = 0;
    for (int row = 0; row < results.length; row++) {
      long value = values[row];
      results[row] = value * factor + offset;
      bits |= value ^ (value >> 63);
    }
    double bound = bound(bits, factor) + Math.abs((double) constant * (double) constantFactor);
    return checked(results, input.nulls(), bound, type);
  }

  private static @Nullable Vector sum(
      LongVector left, long leftFactor, LongVector right, long rightFactor, DataType type) {
    long[] lefts = left.values();
    long[] rights = right.values();
    long[] results = new long[left.size()];
    long leftBits = 0;
    long rightBits = 0;
    for (int row = 0; row < results.length; row++) {
      long a = lefts[row];
      long b = rights[row];
      results[row] = a * leftFactor + b * rightFactor;
      leftBits |= a ^ (a >> 63);
      rightBits |= b ^ (b >> 63);
    }
    double bound = bound(leftBits, leftFactor) + bound(rightBits, rightFactor);
    return checked(results, Nulls.either(left.nulls(), right.nulls(), results.length), bound, type);
  }

  private static @Nullable Vector product(LongVector left, LongVector right, DataType type) {
    long[] lefts = left.values();
    long[] rights = right.values();
    long[] results = new long[left.size()];
    long leftBits = 0;
    long rightBits = 0;
    for (int row = 0; row < results.length; row++) {
      long a = lefts[row];
      long b = rights[row];
      results[row] = a * b;
      leftBits |= a ^ (a >> 63);
      rightBits |= b ^ (b >> 63);
    }
    double bound = bound(leftBits, 1) * bound(rightBits, 1);
    return checked(results, Nulls.either(left.nulls(), right.nulls(), results.length), bound, type);
  }

  private static double bound(long bits, long factor) {
    return ((double) bits + 1) * Math.abs((double) factor);
  }

  private static @Nullable Vector checked(
      long[] values, boolean @Nullable [] nulls, double bound, DataType type) {
    if (bound >= SAFE_IN_LONG) {
      return null;
    }
    LongVector results = new LongVector(values, nulls, values.length);
    return bound < 0.999 * (double) Decimals.maxLong(type) ? results : inRange(results, type);
  }

  /** For loops in which the lowest long stands for an overflow. */
  private static @Nullable Vector inRangeUnlessLowest(LongVector vector, DataType type) {
    return inRange(
        vector, Math.max(Decimals.minLong(type), -Long.MAX_VALUE), Decimals.maxLong(type));
  }

  private static @Nullable Vector inRange(LongVector vector, DataType type) {
    return inRange(vector, Decimals.minLong(type), Decimals.maxLong(type));
  }

  private static @Nullable Vector inRange(LongVector vector, long min, long max) {
    long[] values = vector.values();
    boolean[] nulls = vector.nulls();
    for (int row = 0; row < vector.size(); row++) {
      if ((values[row] < min || values[row] > max) && (nulls == null || !nulls[row])) {
        return null;
      }
    }
    return vector;
  }
}
