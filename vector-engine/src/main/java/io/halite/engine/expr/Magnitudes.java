package io.halite.engine.expr;

import io.halite.engine.expr.value.Decimals;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Upper bounds on the absolute values of numbers, which prove that some calls cannot overflow. */
final class Magnitudes {
  /** Short forms of numbers just above the largest finite values. */
  private static final BigDecimal ANY_FLOAT = new BigDecimal("3.5e38");

  private static final BigDecimal ANY_DOUBLE = new BigDecimal("1.8e308");

  /** So far below them that rounding cannot make up the difference. */
  private static final BigDecimal SAFE_FLOAT = new BigDecimal("3e38");

  private static final BigDecimal SAFE_DOUBLE = new BigDecimal("1e308");

  private Magnitudes() {}

  static BigDecimal of(Expr expr) {
    DataType type = expr.type();
    if (expr instanceof Expr.Literal literal) {
      Object value = literal.value();
      if (value instanceof Double number) {
        return Double.isFinite(number) ? BigDecimal.valueOf(Math.abs(number)) : BigDecimal.ZERO;
      }
      return value == null ? BigDecimal.ZERO : Decimals.toBigDecimal(value, type.scale()).abs();
    }
    BigDecimal ofType =
        type.isFloating()
            ? type.equals(DataType.FLOAT) ? ANY_FLOAT : ANY_DOUBLE
            : new BigDecimal(Decimals.min(type).negate(), type.scale());
    BigDecimal known = expr instanceof Expr.Call call ? call.function().magnitude(call) : null;
    return known == null ? ofType : known.min(ofType);
  }

  /** Whether the type holds every number up to a magnitude. */
  static boolean fits(BigDecimal magnitude, DataType type) {
    BigDecimal limit =
        type.isFloating()
            ? type.equals(DataType.FLOAT) ? SAFE_FLOAT : SAFE_DOUBLE
            : new BigDecimal(Decimals.max(type), type.scale());
    return magnitude.compareTo(limit) <= 0;
  }

  /** A bound that still holds once a result is rounded to the type. */
  static BigDecimal rounded(BigDecimal magnitude, DataType type) {
    return type.isFloating()
        ? magnitude.add(magnitude.movePointLeft(6)).round(MathContext.DECIMAL64)
        : magnitude.setScale(type.scale(), RoundingMode.UP);
  }
}
