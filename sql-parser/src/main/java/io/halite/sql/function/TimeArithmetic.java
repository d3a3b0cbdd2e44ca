package io.halite.sql.function;

import static io.halite.engine.expr.TimeFunction.retype;
import static io.halite.sql.function.IntervalSpellings.isInterval;
import static io.halite.type.DataType.BIGINT;
import static io.halite.type.DataType.TIMESTAMP;

import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Moves, measures and takes apart times. Days and longer follow the zone's calendar. */
final class TimeArithmetic {

  private TimeArithmetic() {}

  static boolean isTime(DataType type) {
    return CommonTypes.isOnTimeLine(type) || type.kind() == TypeKind.TIME;
  }

  /** A time plus an interval, or a DATE plus a TIME or a count of days. */
  static Expr plus(Expr time, Expr amount, ZoneId zone) {
    if (amount.type().kind() == TypeKind.TIME) {
      return move(TimeUnit.MICROSECOND, micros(amount), Exprs.cast(time, TIMESTAMP), zone);
    }
    if (!isInterval(amount)) {
      return move(TimeUnit.DAY, amount, time, zone);
    }
    Expr start = time.type().kind() == TypeKind.DATE ? Exprs.cast(time, TIMESTAMP) : time;
    return IntervalFunction.ADD_INTERVAL.call(
        start, amount, TimeFunction.literal(calendar(time, zone)));
  }

  /** Only an instant depends on the zone, and a cube built in another serves the rest. */
  private static ZoneId calendar(Expr time, ZoneId zone) {
    return time.type().kind() == TypeKind.TIMESTAMP_TZ ? zone : ZoneOffset.UTC;
  }

  /** A time minus an amount, or minus another time. */
  static Expr minus(Expr time, Expr other, ZoneId zone) {
    if (!isTime(other.type())) {
      return plus(
          time,
          isInterval(other)
              ? IntervalSpellings.negate(other)
              : Arithmetic.NEGATE.call(BIGINT, other),
          zone);
    }
    if (!calendar(time, zone).getRules().isFixedOffset()) {
      return IntervalFunction.ZONED_SPAN.call(other, time, TimeFunction.literal(zone));
    }
    Expr elapsed = Arithmetic.SUBTRACT.call(BIGINT, time, other);
    return time.type().kind() == TypeKind.DATE ? elapsed : IntervalFunction.TIME_SPAN.call(elapsed);
  }

  static Expr move(TimeUnit unit, Expr count, Expr time, ZoneId zone) {
    if (unit.isWholeDays() && !calendar(time, zone).getRules().isFixedOffset()) {
      return plus(time, IntervalSpellings.of(unit, count), zone);
    }
    UnaryOperator<Expr> add =
        start ->
            TimeFunction.DATE_ADD.call(
                Exprs.literal(unit.text()), Exprs.cast(count, BIGINT), start);
    return unit.months() > 0 ? locally(time, zone, add) : add.apply(time);
  }

  /** DATE_DIFF or TIMESTAMP_DIFF of a unit, a start and an end. */
  static Expr difference(TimeFunction function, Arguments call) {
    List<Expr> ends = call.unify(call.all().subList(1, 3));
    return byUnit(
        call.get(0),
        unit ->
            function.call(
                Exprs.literal(unit.text()),
                onClock(function, unit, ends.get(0), call.zone()),
                onClock(function, unit, ends.get(1), call.zone())));
  }

  /** A time as the TIMESTAMP by which its units are counted. */
  private static Expr onClock(TimeFunction function, TimeUnit unit, Expr time, ZoneId zone) {
    if (unit.isWholeDays()) {
      return ZonedCasts.cast(time, TIMESTAMP, zone);
    }
    if (function != TimeFunction.DATE_DIFF
        || unit != TimeUnit.HOUR
        || startsHoursWithUtc(calendar(time, zone).getRules())) {
      return ZonedCasts.utc(time);
    }
    Expr minutes = Arithmetic.NEGATE.call(BIGINT, extract("minute", time, zone));
    return move(TimeUnit.MINUTE, minutes, ZonedCasts.utc(time), ZoneOffset.UTC);
  }

  private static boolean startsHoursWithUtc(ZoneRules zone) {
    return Stream.concat(
            Stream.of(zone.getOffset(Instant.EPOCH)),
            zone.getTransitions().stream().map(ZoneOffsetTransition::getOffsetAfter))
        .allMatch(offset -> offset.getTotalSeconds() * Times.SECOND % Times.HOUR == 0);
  }

  /**
   * The translation for the unit that some text names. A column or a parameter chooses among those
   * of all the units, since each meets a change of clocks in its own way.
   */
  static Expr byUnit(Expr name, Function<TimeUnit, Expr> translation) {
    if (Exprs.valueOf(name) instanceof String text) {
      return translation.apply(TimeFunction.unit(text));
    }
    List<Expr> choices = new ArrayList<>();
    for (TimeUnit unit : TimeUnit.values()) {
      choices.add(Exprs.equal(TimeFunction.UNIT_NAME.call(name), Exprs.literal(unit.text())));
      choices.add(translation.apply(unit));
    }
    DataType type = choices.get(1).type();
    choices.add(Exprs.nullOf(type));
    return new Expr.Call(Logic.CASE, choices, type);
  }

  static Expr truncate(TimeUnit unit, Expr time, ZoneId zone) {
    // Minutes are the same in every zone, and must not move to the hour that clocks repeat.
    ZoneId clock = unit.compareTo(TimeUnit.HOUR) < 0 ? ZoneOffset.UTC : zone;
    return locally(time, clock, local -> TimeFunction.truncate(unit, local));
  }

  /** Applies a function of a local TIMESTAMP, keeping an instant an instant. */
  private static Expr locally(Expr time, ZoneId zone, UnaryOperator<Expr> function) {
    return time.type().kind() == TypeKind.TIMESTAMP_TZ
        ? TimeFunction.fromLocal(function.apply(TimeFunction.toLocal(time, zone)), zone)
        : function.apply(time);
  }

  /** A field of a date, time, timestamp or interval. */
  static Expr extract(String name, Expr value, ZoneId zone) {
    if (name.equalsIgnoreCase("epoch")) {
      return isInterval(value)
          ? IntervalFunction.INTERVAL_SECONDS.call(value)
          : Arithmetic.DIVIDE.call(DataType.DOUBLE, micros(value), Exprs.literal(Times.SECOND));
    }
    TimeField field = TimeFunction.field(name);
    TypeKind kind = value.type().kind();
    if (isInterval(value)) {
      return IntervalSpellings.extract(field, value);
    }
    if (kind == TypeKind.TIME && field.grain().isWholeDays()) {
      throw ErrorCode.INVALID_ARGUMENT.error("a TIME has no " + field.text());
    }
    return TimeFunction.extract(
        field,
        kind == TypeKind.TIME ? retype(value, TIMESTAMP) : ZonedCasts.cast(value, TIMESTAMP, zone));
  }

  /** Microseconds since 1970 or since midnight. */
  static Expr micros(Expr value) {
    return retype(
        value.type().kind() == TypeKind.DATE ? Exprs.cast(value, TIMESTAMP) : value, BIGINT);
  }

  static Expr times(Expr value, long factor, DataType type) {
    return Arithmetic.MULTIPLY.call(type, value, Exprs.literal(factor));
  }

  static Expr quotient(Expr value, long divisor) {
    return Arithmetic.INTEGER_DIVIDE.call(BIGINT, value, Exprs.literal(divisor));
  }
}
