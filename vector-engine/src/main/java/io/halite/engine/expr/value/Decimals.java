package io.halite.engine.expr.value;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The ranges and conversions of types that are held as whole numbers. */
public final class Decimals {
  private static final long[] POWERS = LongStream.iterate(1, n -> n * 10).limit(19).toArray();
  private static final List<BigInteger> LARGEST =
      IntStream.rangeClosed(0, DataType.MAX_PRECISION)
          .mapToObj(digits -> BigInteger.TEN.pow(digits).subtract(BigInteger.ONE))
          .toList();
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private Decimals() {}

  /** Ten to a power from 0 to 18. */
  public static long power(int exponent) {
    return POWERS[exponent];
  }

  /** The highest long that the type holds. */
  public static long maxLong(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case TINYINT -> Byte.MAX_VALUE;
      case SMALLINT -> Short.MAX_VALUE;
      case INTEGER, DATE -> Integer.MAX_VALUE;
      case DECIMAL -> type.isWide() ? Long.MAX_VALUE : POWERS[type.precision()] - 1;
      case BIGINT, TIME, TIMESTAMP, TIMESTAMP_TZ -> Long.MAX_VALUE;
      case FLOAT, DOUBLE, VARCHAR, VARBINARY, INTERVAL, ARRAY, MAP, STRUCT ->
          throw new IllegalArgumentException(type + " is not held as a whole number");
    };
  }

  /** The lowest long that the type holds. */
  public static long minLong(DataType type) {
    boolean symmetric = type.isExact() && !type.isInteger() && !type.isWide();
    return symmetric ? -maxLong(type) : -maxLong(type) - 1;
  }

  public static BigInteger max(DataType type) {
    return type.isWide() ? LARGEST.get(type.precision()) : BigInteger.valueOf(maxLong(type));
  }

  public static BigInteger min(DataType type) {
    return type.isWide() ? max(type).negate() : BigInteger.valueOf(minLong(type));
  }

  public static BigDecimal toBigDecimal(Object unscaled, int scale) {
    return unscaled instanceof Long narrow
        ? BigDecimal.valueOf(narrow, scale)
        : new BigDecimal((BigInteger) unscaled, scale);
  }

  /** The nearest double, so that the conversion keeps order. */
  public static double toDouble(long unscaled, int scale) {
    if (scale == 0) {
      return (double) unscaled;
    }
    return scale < POWERS.length && unscaled > -EXACT_IN_DOUBLE && unscaled < EXACT_IN_DOUBLE
        ? (double) unscaled / (double) POWERS[scale]
        : BigDecimal.valueOf(unscaled, scale).doubleValue();
  }

  public static double toDouble(Object unscaled, int scale) {
    return unscaled instanceof Long narrow
        ? toDouble(narrow.longValue(), scale)
        : toBigDecimal(unscaled, scale).doubleValue();
  }

  /** The number in the type, with halves rounded away from zero, or null if it does not fit. */
  public static @Nullable Object tryFit(BigDecimal number, DataType type) {
    // Rescaling 1e999999999 would take minutes.
    long wholeDigits = (long) number.precision() - number.scale();
    if (number.signum() == 0 || wholeDigits < -DataType.MAX_PRECISION - 1) {
      return 0L;
    }
    if (wholeDigits > DataType.MAX_PRECISION) {
      return null;
    }
    BigInteger unscaled = number.setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
    if (unscaled.bitLength() < Long.SIZE) {
      long narrow = unscaled.longValue();
      return narrow >= minLong(type) && narrow <= maxLong(type) ? narrow : null;
    }
    return type.isWide() && unscaled.abs().compareTo(max(type)) <= 0
        ? Values.unscaled(unscaled)
        : null;
  }

  public static Object fit(BigDecimal number, DataType type) {
    Object fitted = tryFit(number, type);
    if (fitted == null) {
      throw overflow(number, type);
    }
    return fitted;
  }

  /** The smallest DECIMAL that rounds none of these BigDecimals, among which may be nulls. */
  public static DataType holding(List<?> numbers) {
    long whole = 0;
    long scale = 0;
    for (Object each : numbers) {
      if (each instanceof BigDecimal number) {
        whole = Math.max(whole, (long) number.precision() - number.scale());
        scale = Math.max(scale, number.scale());
      }
    }
    if (whole + scale > DataType.MAX_PRECISION) {
      throw ErrorCode.NUMERIC_OVERFLOW.error("a NUMERIC has at most 38 digits");
    }
    return DataType.decimal((int) Math.max(1, whole + scale), (int) scale);
  }

  /** Divides by a positive number, rounding halves away from zero. */
  public static long divideRounding(long value, long divisor) {
    long remainder = Math.abs(value % divisor);
    return value / divisor + (remainder >= divisor - remainder ? Long.signum(value) : 0);
  }

  public static HaliteException overflow(Object what, DataType type) {
    return ErrorCode.NUMERIC_OVERFLOW.error("overflow: " + what + " is out of range for " + type);
  }

  public static HaliteException divisionByZero() {
    return ErrorCode.DIVISION_BY_ZERO.error(
        "division by zero; NULLIF(divisor, 0) gives NULL instead");
  }
}
