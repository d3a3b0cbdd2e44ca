package io.halite.sql.function;

import static io.halite.engine.expr.TimeFunction.retype;
import static io.halite.type.DataType.BIGINT;
import static io.halite.type.DataType.TIMESTAMP;

import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Moves, measures and takes apart times. Days and longer follow the zone's calendar. */
final class TimeArithmetic {
  private static final long DAYS_IN_MONTH = 30;
  private static final long SECONDS_IN_YEAR = 31_557_600;

  private TimeArithmetic() {}

  static boolean isInterval(DataType type) {
    return type.kind() == TypeKind.INTERVAL_MONTHS || type.kind() == TypeKind.INTERVAL_MICROS;
  }

  static boolean isTime(DataType type) {
    return CommonTypes.isOnTimeLine(type) || type.kind() == TypeKind.TIME;
  }

  /** A time plus an interval, or a DATE plus a count of days. */
  static Expr plus(Expr time, Expr amount, ZoneId zone) {
    if (!isInterval(amount.type())) {
      return move(TimeUnit.DAY, amount, time, zone);
    }
    Expr start = time.type().kind() == TypeKind.DATE ? Exprs.cast(time, TIMESTAMP) : time;
    Expr count = retype(amount, BIGINT);
    if (amount.type().kind() == TypeKind.INTERVAL_MONTHS) {
      return move(TimeUnit.MONTH, count, start, zone);
    }
    if (time.type().kind() != TypeKind.TIMESTAMP_TZ || zone.getRules().isFixedOffset()) {
      return move(TimeUnit.MICROSECOND, count, start, zone);
    }
    Expr clock = clockPart(amount);
    if (clock != null) {
      Expr days =
          clock.equals(amount)
              ? start
              : byDays(start, Arithmetic.SUBTRACT.call(BIGINT, count, retype(clock, BIGINT)), zone);
      return move(TimeUnit.MICROSECOND, retype(clock, BIGINT), days, zone);
    }
    return byDays(start, count, zone);
  }

  /** A value does not record its unit, so whole days are taken to mean calendar days. */
  private static Expr byDays(Expr start, Expr micros, ZoneId zone) {
    return Exprs.when(
        Exprs.equal(remainder(micros, Times.DAY), Exprs.literal(0)),
        move(TimeUnit.DAY, quotient(micros, Times.DAY), start, zone),
        move(TimeUnit.MICROSECOND, micros, start, zone));
  }

  /** The part of an unsimplified interval that is written in hours or less, or null if none is. */
  private static @Nullable Expr clockPart(Expr interval) {
    if (!(interval instanceof Expr.Call call)) {
      return null;
    }
    boolean isProduct = call.function() == Arithmetic.MULTIPLY;
    if (isProduct && !isInterval(call.argument(0).type())) {
      return Exprs.valueOf(call.argument(1)) instanceof Long unit && unit < Times.DAY ? call : null;
    }
    if (!(call.function() instanceof Arithmetic)
        && call.function() != Logic.CASE
        && call.function() != Logic.COALESCE) {
      return null;
    }
    List<Expr> parts = new ArrayList<>();
    boolean found = false;
    for (Expr argument : call.arguments()) {
      if (!isInterval(argument.type())) {
        parts.add(argument);
        continue;
      }
      Expr part = clockPart(argument);
      found |= part != null;
      parts.add(part == null ? times(retype(argument, BIGINT), 0, argument.type()) : part);
    }
    return found ? new Expr.Call(call.function(), parts, call.type()) : null;
  }

  /** A time minus an amount, or minus another time. */
  static Expr minus(Expr time, Expr other, ZoneId zone) {
    if (!isTime(other.type())) {
      DataType type = isInterval(other.type()) ? other.type() : BIGINT;
      return plus(time, Arithmetic.NEGATE.call(type, other), zone);
    }
    DataType type = time.type().kind() == TypeKind.DATE ? BIGINT : DataType.INTERVAL_MICROS;
    return Arithmetic.SUBTRACT.call(type, time, other);
  }

  static Expr move(TimeUnit unit, Expr count, Expr time, ZoneId zone) {
    UnaryOperator<Expr> add =
        start ->
            TimeFunction.DATE_ADD.call(
                Exprs.literal(unit.text()), Exprs.cast(count, BIGINT), start);
    return unit.isWholeDays() ? locally(time, zone, add) : add.apply(time);
  }

  /** DATE_DIFF or TIMESTAMP_DIFF of a unit, a start and an end. */
  static Expr difference(TimeFunction function, Arguments arguments) {
    TimeUnit unit = literalUnit(arguments, 0);
    List<Expr> ends = arguments.unify(arguments.all().subList(1, 3));
    ZoneId zone = unit == null || unit.isWholeDays() ? arguments.zone() : ZoneOffset.UTC;
    return function.call(
        unit == null ? arguments.get(0) : Exprs.literal(unit.text()),
        ZonedCasts.cast(ends.get(0), TIMESTAMP, zone),
        ZonedCasts.cast(ends.get(1), TIMESTAMP, zone));
  }

  static @Nullable TimeUnit literalUnit(Arguments arguments, int position) {
    String name = arguments.text(position);
    return name == null ? null : TimeFunction.unit(name);
  }

  static Expr truncate(TimeUnit unit, Expr time, ZoneId zone) {
    // Minutes are the same in every zone, and must not move to the hour that clocks repeat.
    ZoneId clock = unit.compareTo(TimeUnit.HOUR) < 0 ? ZoneOffset.UTC : zone;
    return locally(time, clock, local -> TimeFunction.truncate(unit, local));
  }

  /** Applies a function of a local TIMESTAMP, keeping an instant an instant. */
  static Expr locally(Expr time, ZoneId zone, UnaryOperator<Expr> function) {
    return time.type().kind() == TypeKind.TIMESTAMP_TZ
        ? TimeFunction.fromLocal(function.apply(TimeFunction.toLocal(time, zone)), zone)
        : function.apply(time);
  }

  /** A field of a date, time, timestamp or interval. */
  static Expr extract(String name, Expr value, ZoneId zone) {
    if (name.equalsIgnoreCase("epoch")) {
      return seconds(value);
    }
    TimeField field = TimeFunction.field(name);
    TypeKind kind = value.type().kind();
    if (isInterval(value.type())) {
      return ofInterval(field, retype(value, BIGINT), kind == TypeKind.INTERVAL_MONTHS);
    }
    if (kind == TypeKind.TIME && field.grain().isWholeDays()) {
      throw ErrorCode.INVALID_ARGUMENT.error("a TIME has no " + field.text());
    }
    return TimeFunction.extract(
        field,
        kind == TypeKind.TIME ? retype(value, TIMESTAMP) : ZonedCasts.cast(value, TIMESTAMP, zone));
  }

  /** Microseconds since 1970 or since midnight, or the length of an interval. */
  static Expr micros(Expr value) {
    return retype(
        value.type().kind() == TypeKind.DATE ? Exprs.cast(value, TIMESTAMP) : value, BIGINT);
  }

  private static Expr seconds(Expr value) {
    if (value.type().kind() != TypeKind.INTERVAL_MONTHS) {
      return Arithmetic.DIVIDE.call(DataType.DOUBLE, micros(value), Exprs.literal(Times.SECOND));
    }
    Expr months = retype(value, BIGINT);
    long secondsInMonth = DAYS_IN_MONTH * Times.DAY / Times.SECOND;
    return Arithmetic.ADD.call(
        DataType.DOUBLE,
        times(quotient(months, 12), SECONDS_IN_YEAR, BIGINT),
        times(remainder(months, 12), secondsInMonth, BIGINT));
  }

  private static Expr ofInterval(TimeField field, Expr length, boolean inMonths) {
    TimeUnit unit = TimeUnit.find(field.text());
    if (unit == null || unit == TimeUnit.WEEK || unit == TimeUnit.QUARTER) {
      throw ErrorCode.INVALID_ARGUMENT.error("an interval has no " + field.text());
    }
    if (inMonths != unit.months() > 0) {
      return times(length, 0, BIGINT);
    }
    long cycle =
        switch (unit) {
          case MICROSECOND, MILLISECOND, SECOND -> Times.MINUTE;
          case MINUTE -> Times.HOUR;
          case HOUR -> Times.DAY;
          case MONTH -> 12;
          case DAY, WEEK, QUARTER, YEAR, DECADE, CENTURY, MILLENNIUM -> 0;
        };
    return quotient(
        cycle == 0 ? length : remainder(length, cycle), inMonths ? unit.months() : unit.micros());
  }

  static Expr times(Expr value, long factor, DataType type) {
    return Arithmetic.MULTIPLY.call(type, value, Exprs.literal(factor));
  }

  static Expr quotient(Expr value, long divisor) {
    return Arithmetic.INTEGER_DIVIDE.call(BIGINT, value, Exprs.literal(divisor));
  }

  private static Expr remainder(Expr value, long divisor) {
    return Arithmetic.MODULO.call(BIGINT, value, Exprs.literal(divisor));
  }
}
