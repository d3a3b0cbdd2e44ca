package io.halite.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.NumberText;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Loops over longs and doubles give the values and the errors that BigDecimal does. */
class NumberKernelsTest {
  private static final int ROUNDS = 20_000;
  private static final List<Double> DOUBLES =
      List.of(
          0.0,
          0.49999999999999994,
          0.5,
          2.5,
          127.5,
          128.5,
          2147483647.5,
          0x1p52 + 1,
          0x1p63,
          9.2e18,
          1e38,
          Double.MIN_VALUE,
          Double.MAX_VALUE,
          Double.NaN,
          Double.POSITIVE_INFINITY);
  private static final Map<RoundingMode, MathFunction> ROUNDINGS =
      Map.of(
          RoundingMode.HALF_UP, MathFunction.ROUND,
          RoundingMode.HALF_EVEN, MathFunction.ROUND_EVEN,
          RoundingMode.DOWN, MathFunction.TRUNC,
          RoundingMode.FLOOR, MathFunction.FLOOR,
          RoundingMode.CEILING, MathFunction.CEIL);

  private final Random random = new Random(1);

  @Test
  void castsToExactTypes() {
    for (int round = 0; round < ROUNDS; round++) {
      DataType from = round % 4 == 0 ? exactType() : DataType.DOUBLE;
      Object value = from.isExact() ? (Object) unscaled(from) : (Object) floating();
      DataType to = exactType();
      Object expected = outcome(() -> Cast.convert(value, from, to));
      Expr column = Exprs.column(0, from);
      check(new Expr.Call(Cast.CAST, List.of(column), to), expected, value);
      check(
          new Expr.Call(Cast.TRY_CAST, List.of(column), to),
          expected instanceof String ? null : expected,
          value);
    }
  }

  @Test
  void rounds() {
    for (int round = 0; round < ROUNDS / ROUNDINGS.size(); round++) {
      DataType from = exactType();
      long value = unscaled(from);
      int digits = from.scale() - random.nextInt(random.nextBoolean() ? 3 : 22);
      BigDecimal number = BigDecimal.valueOf(value, from.scale());
      ROUNDINGS.forEach(
          (mode, function) -> {
            Expr call = function.call(Exprs.column(0, from), Exprs.literal(digits));
            check(
                call,
                outcome(() -> Decimals.fit(number.setScale(digits, mode), call.type())),
                value);
          });
      if (from.isWide()) {
        check(
            MathFunction.ABS.call(Exprs.column(0, from)), Decimals.fit(number.abs(), from), value);
      }
    }
  }

  @Test
  void dividesAcrossScales() {
    for (int round = 0; round < ROUNDS; round++) {
      DataType left = exactType();
      DataType right = exactType();
      long dividend = unscaled(left);
      long divisor = unscaled(right);
      if (divisor == 0) {
        continue;
      }
      BigDecimal[] parts =
          BigDecimal.valueOf(dividend, left.scale())
              .divideAndRemainder(BigDecimal.valueOf(divisor, right.scale()));
      Expr first = Exprs.column(0, left);
      Expr second = round % 2 == 0 ? Exprs.column(1, right) : Exprs.literal(divisor, right);
      DataType rest = DataType.decimal(38, Math.max(left.scale(), right.scale()));
      check(
          Arithmetic.MODULO.call(rest, first, second),
          outcome(() -> Decimals.fit(parts[1], rest)),
          dividend,
          divisor);
      check(
          Arithmetic.INTEGER_DIVIDE.call(DataType.BIGINT, first, second),
          outcome(() -> Decimals.fit(parts[0].setScale(0), DataType.BIGINT)),
          dividend,
          divisor);
    }
  }

  @Test
  void writesAndReadsText() {
    for (int round = 0; round < ROUNDS; round++) {
      DataType from = exactType();
      long value = unscaled(from);
      BigDecimal number = BigDecimal.valueOf(value, from.scale());
      String text = TextForms.format(value, from);
      assertThat(text).isEqualTo(number.toPlainString());
      DataType to = exactType();
      assertThat(NumberText.exact(text, to)).as(text).isEqualTo(Decimals.tryFit(number, to));
      String scaled = text + (round % 2 == 0 ? "" : "e" + (random.nextInt(700) - 350));
      assertThat(NumberText.floating(scaled, DataType.DOUBLE))
          .isEqualTo(finite(Double.parseDouble(scaled)));
      assertThat(NumberText.floating(scaled, DataType.FLOAT))
          .isEqualTo(finite(Float.parseFloat(scaled)));
    }
    for (String text :
        List.of("+.5", "5.", "-0", "1.E+2", "0e99999999999", "1e-99999999999", "1e99999999999")) {
      assertThat(NumberText.floating(text, DataType.DOUBLE))
          .isEqualTo(finite(Double.parseDouble(text)));
    }
  }

  @Test
  void picksTheFirstOfTheGreatestOrLeast() {
    for (int round = 0; round < ROUNDS / 4; round++) {
      DataType type = round % 2 == 0 ? DataType.DOUBLE : DataType.BIGINT;
      Object[] values = new Object[1 + random.nextInt(4)];
      List<Expr> columns = new ArrayList<>();
      Vector[] vectors = new Vector[values.length];
      for (int i = 0; i < values.length; i++) {
        Object value = type.isExact() ? (Object) unscaled(type) : (Object) floating();
        values[i] = random.nextInt(3) == 0 ? null : value;
        vectors[i] = VectorBuilder.of(type, Collections.singletonList(values[i]));
        columns.add(random.nextBoolean() ? Exprs.column(i, type) : Exprs.literal(values[i], type));
      }
      List<Object> present = Arrays.stream(values).filter(Objects::nonNull).toList();
      Batch batch = new Batch(vectors, 1);
      assertThat(Evaluators.compile(ArrayFunction.GREATEST.call(columns)).evaluate(batch).get(0))
          .isEqualTo(present.isEmpty() ? null : Collections.max(present, Values::compare));
      assertThat(Evaluators.compile(ArrayFunction.LEAST.call(columns)).evaluate(batch).get(0))
          .isEqualTo(present.isEmpty() ? null : Collections.min(present, Values::compare));
    }
  }

  private static Double finite(double value) {
    return Double.isFinite(value) ? value : null;
  }

  /** On a row of these values, beside a row of NULLs. */
  private static void check(Expr expr, Object expected, Object... values) {
    Vector[] columns = new Vector[values.length];
    for (int i = 0; i < values.length; i++) {
      DataType type = values[i] instanceof Double ? DataType.DOUBLE : DataType.BIGINT;
      columns[i] = VectorBuilder.of(type, Arrays.asList(null, values[i]));
    }
    Supplier<Object> evaluation =
        () -> {
          Vector results = Evaluators.compile(expr).evaluate(new Batch(columns, 2));
          assertThat(results.isNull(0)).isTrue();
          return results.get(1);
        };
    assertThat(outcome(evaluation)).as("%s of %s", expr, Arrays.asList(values)).isEqualTo(expected);
  }

  /** The value, or the error's message. */
  private static Object outcome(Supplier<Object> computation) {
    try {
      return computation.get();
    } catch (HaliteException e) {
      return e.getMessage();
    }
  }

  private DataType exactType() {
    int precision = 1 + random.nextInt(DataType.MAX_PRECISION);
    return switch (random.nextInt(6)) {
      case 0 -> DataType.TINYINT;
      case 1 -> DataType.INTEGER;
      case 2 -> DataType.BIGINT;
      case 3 -> DataType.decimal(precision, random.nextInt(precision + 1));
      default -> DataType.decimal(precision, random.nextInt(Math.min(precision, 4)));
    };
  }

  private long unscaled(DataType type) {
    long value =
        switch (random.nextInt(6)) {
          case 0 -> random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE;
          case 1 -> (random.nextInt(41) - 20) * 5L * Decimals.power(random.nextInt(5));
          default -> random.nextLong() >> random.nextInt(Long.SIZE);
        };
    return Math.max(Decimals.minLong(type), Math.min(Decimals.maxLong(type), value));
  }

  private double floating() {
    double size =
        switch (random.nextInt(3)) {
          case 0 -> DOUBLES.get(random.nextInt(DOUBLES.size()));
          case 1 -> (random.nextInt(2000) * 5) / (double) Decimals.power(random.nextInt(5));
          default -> Math.scalb(random.nextDouble(), random.nextInt(140) - 70);
        };
    return random.nextBoolean() ? size : -size;
  }
}
