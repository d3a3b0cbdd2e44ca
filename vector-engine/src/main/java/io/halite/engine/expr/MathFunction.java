package io.halite.engine.expr;

import static io.halite.engine.expr.Argument.DOUBLE;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.NUMBER;
import static io.halite.engine.expr.Definition.define;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.kernel.ExactKernels;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.kernel.RoundingKernels;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.vector.DoubleVector;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Functions of numbers. Outside its domain a function gives NaN or an infinity. StrictMath gives
 * the same bits when a cube is built as when it is queried, on any machine.
 */
public enum MathFunction implements LibraryFunction {
  ABS(
      define("abs", Definition::ofFirst, NUMBER)
          .kernel(MathFunction::abs)
          .failingIf(
              call ->
                  call.type().isInteger()
                      && !Magnitudes.fits(Magnitudes.of(call.argument(0)), call.type()))),
  SIGN(
      define("sign signum", DataType.TINYINT, DOUBLE)
          .kernel(call -> Kernels.doublesToLongs(value -> (long) Math.signum(value)))),
  ROUND(rounding("round", RoundingMode.HALF_UP)),
  ROUND_EVEN(rounding("round_even roundbankers bround", RoundingMode.HALF_EVEN)),
  TRUNC(rounding("trunc truncate", RoundingMode.DOWN)),
  FLOOR(rounding("", RoundingMode.FLOOR)),
  CEIL(rounding("", RoundingMode.CEILING)),
  SQRT(unary("sqrt", Math::sqrt)),
  CBRT(unary("cbrt", StrictMath::cbrt)),
  EXP(unary("exp", StrictMath::exp)),
  LN(unary("ln", StrictMath::log)),
  LOG10(unary("log10 log", StrictMath::log10)),
  LOG2(unary("log2", MathFunction::log2)),
  LOG(binary("log", (base, value) -> StrictMath.log10(value) / StrictMath.log10(base))),
  POWER(binary("power pow", MathFunction::power)),
  SIN(unary("sin", StrictMath::sin)),
  COS(unary("cos", StrictMath::cos)),
  TAN(unary("tan", StrictMath::tan)),
  COT(unary("cot", angle -> 1 / StrictMath.tan(angle))),
  ASIN(unary("asin", StrictMath::asin)),
  ACOS(unary("acos", StrictMath::acos)),
  ATAN(unary("atan", StrictMath::atan)),
  ATAN2(binary("atan2", StrictMath::atan2)),
  SINH(unary("sinh", StrictMath::sinh)),
  COSH(unary("cosh", StrictMath::cosh)),
  TANH(unary("tanh", StrictMath::tanh)),
  LOG1P(unary("log1p", StrictMath::log1p)),
  EXPM1(unary("expm1", StrictMath::expm1)),
  HYPOT(binary("hypot", StrictMath::hypot)),
  NANVL(binary("nanvl", (value, instead) -> Double.isNaN(value) ? instead : value)),
  WIDTH_BUCKET(
      define("width_bucket", DataType.BIGINT, DOUBLE, DOUBLE, DOUBLE, INTEGER)
          .rows(row -> bucket((Double) row[0], (Double) row[1], (Double) row[2], (Long) row[3]))
          .failing()),
  DEGREES(unary("degrees", Math::toDegrees)),
  RADIANS(unary("radians", Math::toRadians)),
  ISNAN(test("isnan", Double::isNaN)),
  ISINF(test("isinf", Double::isInfinite)),
  ISFINITE(test("isfinite", Double::isFinite)),
  BITAND(bitwise("bitand", (left, right) -> left & right)),
  BITOR(bitwise("bitor", (left, right) -> left | right)),
  BITXOR(bitwise("bitxor xor", (left, right) -> left ^ right)),
  SHIFT_LEFT(bitwise("shiftleft", MathFunction::shiftLeft).failing()),
  SHIFT_RIGHT(
      bitwise("shiftright", (value, bits) -> bits < 0 || bits >= Long.SIZE ? 0 : value >> bits)),
  GCD(
      define("gcd", DataType.BIGINT, INTEGER, INTEGER)
          .rows(
              row ->
                  Decimals.fit(
                      new BigDecimal(Values.toBigInteger(row[0]).gcd(Values.toBigInteger(row[1]))),
                      DataType.BIGINT))
          .failing()),
  RANDOM(
      define("random rand", DataType.DOUBLE)
          .kernel(
              call ->
                  (arguments, size) ->
                      new DoubleVector(
                          ThreadLocalRandom.current().doubles(size).toArray(), null, size)));

  @SuppressWarnings("ImmutableEnumChecker") // A definition holds only pure functions.
  private final Definition definition;

  MathFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  @Override
  public boolean isDeterministic() {
    return this != RANDOM;
  }

  private static Definition unary(String names, DoubleUnaryOperator function) {
    return define(names, DataType.DOUBLE, DOUBLE).kernel(call -> Kernels.doubles(function));
  }

  private static Definition binary(String names, DoubleBinaryOperator function) {
    return define(names, DataType.DOUBLE, DOUBLE, DOUBLE)
        .kernel(call -> Kernels.doublePairs(function));
  }

  private static Definition test(String names, DoublePredicate predicate) {
    return define(names, DataType.BOOLEAN, DOUBLE)
        .kernel(call -> Kernels.doublesToLongs(value -> predicate.test(value) ? 1 : 0));
  }

  private static Definition bitwise(String names, LongBinaryOperator function) {
    return define(names, DataType.BIGINT, INTEGER, INTEGER)
        .kernel(call -> Kernels.longPairs(function));
  }

  /** From 1 between the bounds, with 0 before the first and one more from the second on. */
  private static long bucket(double value, double first, double second, long count) {
    if (count <= 0
        || count > Integer.MAX_VALUE
        || first == second
        || Double.isNaN(value)
        || !Double.isFinite(second - first)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "WIDTH_BUCKET needs a number, two different finite bounds and a positive INTEGER");
    }
    double position = (double) count * (value - first) / (second - first);
    return position < 0 ? 0 : position >= (double) count ? count + 1 : (long) position + 1;
  }

  private static long shiftLeft(long value, long bits) {
    if (value < 0 || bits < 0 || (value > 0 && bits >= Long.numberOfLeadingZeros(value))) {
      throw Decimals.overflow(value + " << " + bits, DataType.BIGINT);
    }
    return value << bits;
  }

  /** Of a number and the digits to keep after its point. */
  private static Definition rounding(String names, RoundingMode mode) {
    return define(names, arguments -> roundedType(arguments, mode), NUMBER, INTEGER)
        .orElse(Exprs.literal(0))
        .prepared(
            1,
            2,
            (call, settings) ->
                RoundingKernels.of(
                    call.argument(0).type(), (Long) settings.get(0), mode, call.type()))
        .failingIf(call -> mode != RoundingMode.DOWN && lacksRoomToCarry(call));
  }

  private static boolean lacksRoomToCarry(Call call) {
    DataType from = call.argument(0).type();
    DataType to = call.type();
    return to.isExact()
        && Exprs.valueOf(call.argument(1)) instanceof Long digits
        && digits < from.scale()
        && to.precision() - to.scale() <= from.precision() - from.scale();
  }

  /** A DECIMAL loses the digits that a literal drops, and has room for 9.9 to become 10. */
  private static DataType roundedType(List<Expr> arguments, RoundingMode mode) {
    DataType type = arguments.get(0).type();
    if (type.kind() != TypeKind.DECIMAL) {
      return type;
    }
    if (Exprs.valueOf(arguments.get(1)) instanceof Long digits
        && (digits >= 0 || type.scale() > 0)) {
      return DataType.decimal(type.precision(), (int) Math.max(0, Math.min(type.scale(), digits)));
    }
    int carry = mode == RoundingMode.DOWN ? 0 : 1;
    return DataType.decimal(
        Math.min(type.precision() + carry, DataType.MAX_PRECISION), type.scale());
  }

  private static Kernel abs(Call call) {
    DataType type = call.type();
    if (type.isFloating()) {
      return Kernels.doubles(Math::abs);
    }
    long lowest = -Decimals.maxLong(type);
    return type.isWide()
        ? ExactKernels.abs(type)
        : Kernels.longs(
            value -> {
              if (value < lowest) {
                throw Decimals.overflow("ABS(" + value + ")", type);
              }
              return Math.abs(value);
            });
  }

  /** As in C, where Java gives NaN. */
  private static double power(double base, double exponent) {
    boolean isOne = base == 1 || (base == -1 && Double.isInfinite(exponent));
    return isOne ? 1 : StrictMath.pow(base, exponent);
  }

  /** Exact for powers of two. */
  private static double log2(double value) {
    int exponent = value > 2 || value < 0.5 ? Math.getExponent(value) : 0;
    return exponent + StrictMath.log(Math.scalb(value, -exponent)) / StrictMath.log(2);
  }
}
