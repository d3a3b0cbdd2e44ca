package io.halite.sql.function;

import static io.halite.engine.expr.Argument.DOUBLE;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.INTERVAL;
import static io.halite.engine.expr.Argument.TIMESTAMP;
import static io.halite.engine.expr.IntervalFunction.INTERVAL_DAYS;
import static io.halite.engine.expr.IntervalFunction.INTERVAL_MICROS;
import static io.halite.engine.expr.IntervalFunction.INTERVAL_MONTHS;
import static io.halite.sql.function.Overload.spelling;
import static io.halite.sql.function.TimeArithmetic.quotient;
import static io.halite.type.DataType.BIGINT;

import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.value.IntervalMath;
import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.sql.function.Aggregates.Aggregator;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;

/** Makes, scales, sums and takes apart intervals. */
final class IntervalSpellings {
  private IntervalSpellings() {}

  static List<Overload> all() {
    List<Overload> all = new ArrayList<>();
    for (TimeUnit unit : TimeUnit.values()) {
      String name = "to_" + unit.plural();
      all.add(spelling(name, call -> of(unit, call.get(0)), INTEGER));
      if (unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND) {
        all.add(spelling(name, call -> of(unit, call.get(0)), DOUBLE));
      }
    }
    Expr.Literal zero = Exprs.literal(0);
    all.add(
        spelling(
                "make_interval",
                IntervalSpellings::make,
                INTEGER,
                INTEGER,
                INTEGER,
                INTEGER,
                INTEGER,
                INTEGER,
                DOUBLE)
            .orElse(zero, zero, zero, zero, zero, zero, zero));
    all.add(
        spelling(
            "age",
            call ->
                IntervalFunction.AGE.call(
                    call.cast(call.cast(TimeSpellings.NOW, DataType.DATE), DataType.TIMESTAMP),
                    call.get(0)),
            TIMESTAMP));
    all.add(spelling("epoch_us", call -> length(call.get(0)), INTERVAL));
    all.add(spelling("epoch_ms", call -> quotient(length(call.get(0)), 1000), INTERVAL));
    return all;
  }

  static boolean isInterval(Expr value) {
    return value.type().equals(DataType.INTERVAL);
  }

  static Expr of(TimeUnit unit, Expr count) {
    return times(Exprs.literal(IntervalMath.of(unit), DataType.INTERVAL), count);
  }

  static Expr times(Expr interval, Expr factor) {
    return factor.type().isExact() && factor.type().scale() == 0
        ? IntervalFunction.INTERVAL_MULTIPLE.call(interval, Exprs.cast(factor, BIGINT))
        : IntervalFunction.INTERVAL_PRODUCT.call(interval, Exprs.cast(factor, DataType.DOUBLE));
  }

  /** A sum, difference, product, quotient or negation. */
  static Expr arithmetic(SqlKind kind, List<Expr> operands) {
    Expr left = operands.get(0);
    Expr right = operands.get(operands.size() - 1);
    return switch (kind) {
      case PLUS -> IntervalFunction.INTERVAL_SUM.call(left, right);
      case MINUS -> IntervalFunction.INTERVAL_SUM.call(left, negate(right));
      case TIMES -> isInterval(left) ? times(left, right) : times(right, left);
      case DIVIDE ->
          IntervalFunction.INTERVAL_QUOTIENT.call(left, Exprs.cast(right, DataType.DOUBLE));
      default -> negate(left);
    };
  }

  static Expr negate(Expr interval) {
    return times(interval, Exprs.literal(-1));
  }

  /** In microseconds. */
  static Expr length(Expr interval) {
    return Exprs.cast(IntervalFunction.comparable(interval), BIGINT);
  }

  private static Expr make(Arguments call) {
    List<TimeUnit> units =
        List.of(
            TimeUnit.YEAR,
            TimeUnit.MONTH,
            TimeUnit.WEEK,
            TimeUnit.DAY,
            TimeUnit.HOUR,
            TimeUnit.MINUTE,
            TimeUnit.SECOND);
    Expr sum = of(units.get(0), call.get(0));
    for (int i = 1; i < units.size(); i++) {
      sum = IntervalFunction.INTERVAL_SUM.call(sum, of(units.get(i), call.get(i)));
    }
    return sum;
  }

  static Expr extract(TimeField field, Expr interval) {
    TimeUnit unit = TimeUnit.find(field.text());
    if (unit == null || unit == TimeUnit.WEEK) {
      throw ErrorCode.INVALID_ARGUMENT.error("an interval has no " + field.text());
    }
    Expr micros = INTERVAL_MICROS.call(interval);
    Expr months = INTERVAL_MONTHS.call(interval);
    return switch (unit) {
      case MICROSECOND, MILLISECOND, SECOND ->
          quotient(remainder(micros, Times.MINUTE), unit.micros());
      case MINUTE -> quotient(remainder(micros, Times.HOUR), unit.micros());
      case HOUR -> quotient(micros, unit.micros());
      case DAY, WEEK -> INTERVAL_DAYS.call(interval);
      case MONTH -> remainder(months, 12);
      case QUARTER ->
          Arithmetic.ADD.call(BIGINT, quotient(remainder(months, 12), 3), Exprs.literal(1));
      case YEAR, DECADE, CENTURY, MILLENNIUM -> quotient(months, unit.months());
    };
  }

  private static Expr remainder(Expr value, long divisor) {
    return Arithmetic.MODULO.call(BIGINT, value, Exprs.literal(divisor));
  }

  /** Each part is summed as a number, which a cube can store. */
  static Expr sum(Expr interval, Aggregator aggregator) {
    return IntervalFunction.INTERVAL_OF_PARTS.call(
        sums(interval, aggregator).stream().map(sum -> Exprs.cast(sum, BIGINT)).toList());
  }

  static Expr average(Expr interval, Aggregator aggregator) {
    List<Expr> arguments = sums(interval, aggregator);
    arguments.add(aggregator.apply(new Count(), List.of(INTERVAL_DAYS.call(interval))));
    return IntervalFunction.INTERVAL_MEAN.call(arguments);
  }

  private static List<Expr> sums(Expr interval, Aggregator aggregator) {
    List<Expr> sums = new ArrayList<>();
    for (IntervalFunction part : List.of(INTERVAL_MONTHS, INTERVAL_DAYS, INTERVAL_MICROS)) {
      sums.add(aggregator.apply(new Sum(BIGINT), List.of(part.call(interval))));
    }
    return sums;
  }
}
