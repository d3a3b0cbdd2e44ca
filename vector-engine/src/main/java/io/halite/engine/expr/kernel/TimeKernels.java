package io.halite.engine.expr.kernel;

import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.TimeFormat;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.Interval;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/** Calendar arithmetic on timestamps. */
public final class TimeKernels {
  /** Buckets count from the first Monday of 2000, or from its January. */
  private static final long BUCKET_ORIGIN = LocalDate.of(2000, 1, 3).toEpochDay() * Times.DAY;

  private TimeKernels() {}

  public static Kernel extract(TimeField field) {
    return field.grain().isWholeDays() ? byDay(field::of) : Kernels.longs(field::of);
  }

  public static Kernel truncate(TimeUnit unit) {
    return unit.months() > 0 ? byDay(unit::truncate) : Kernels.longs(unit::truncate);
  }

  /** A function that is the same all day is worked out once for each day. */
  private static Kernel byDay(LongUnaryOperator function) {
    return chain(
        Kernels.longs(Times::day),
        new RememberingKernel(day -> function.applyAsLong(Times.midnight((Long) day))));
  }

  private static Kernel chain(Kernel first, Kernel second) {
    return (arguments, size) -> second.apply(new Vector[] {first.apply(arguments, size)}, size);
  }

  public static Kernel format(TimeFormat format, ZoneId zone) {
    LongFunction<String> dayWriter = format.dayWriter();
    return dayWriter == null
        ? Kernels.values(DataType.VARCHAR, instant -> format.format((Long) instant, zone))
        : chain(chain(toLocal(zone), Kernels.longs(Times::day)), new DayTextKernel(dayWriter));
  }

  public static Kernel toLocal(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    return inZone(zone, instant -> Times.toLocal(instant, rules));
  }

  public static Kernel fromLocal(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    return inZone(zone, local -> Times.fromLocal(local, rules));
  }

  private static Kernel inZone(ZoneId zone, LongUnaryOperator conversion) {
    return zone.normalized().equals(ZoneOffset.UTC)
        ? (arguments, size) -> arguments[0]
        : Kernels.longs(conversion);
  }

  /** Of a count and a time of the given type. A TIME goes round the clock. */
  public static Kernel add(TimeUnit unit, DataType type) {
    if (type.equals(DataType.DATE)) {
      return Kernels.longPairs(
          (count, day) -> {
            long later = Times.add(day, count, unit.micros() / Times.DAY);
            if (later != (int) later) {
              throw Times.overflow();
            }
            return later;
          });
    } else if (type.equals(DataType.TIME)) {
      return Kernels.longPairs(
          (count, time) -> Times.timeOfDay(Times.add(time, count, unit.micros())));
    }
    return Kernels.longPairs(
        (count, time) ->
            unit.months() > 0
                ? Times.addMonths(time, Times.add(0, count, unit.months()))
                : Times.add(time, count, unit.micros()));
  }

  /** As in DuckDB, weeks are counted as seven days each, not by their Mondays. */
  public static Kernel boundaries(TimeUnit unit) {
    return Kernels.longPairs(
        (start, end) ->
            unit == TimeUnit.WEEK
                ? (Times.day(end) - Times.day(start)) / 7
                : Times.add(unit.index(end), unit.index(start), -1));
  }

  public static Kernel wholeUnits(TimeUnit unit) {
    return Kernels.longPairs(
        (start, end) ->
            start <= end
                ? wholeUnits(unit, start, end)
                : Times.add(0, wholeUnits(unit, end, start), -1));
  }

  private static long wholeUnits(TimeUnit unit, long start, long end) {
    if (unit.months() == 0) {
      long count = Long.divideUnsigned(end - start, unit.micros());
      if (count < 0) {
        throw Times.overflow();
      }
      return count;
    }
    LocalDate last = LocalDate.ofEpochDay(Times.day(end));
    int startDay =
        Math.min(LocalDate.ofEpochDay(Times.day(start)).getDayOfMonth(), last.lengthOfMonth());
    boolean isShort =
        last.getDayOfMonth() * Times.DAY + Times.timeOfDay(end)
            < startDay * Times.DAY + Times.timeOfDay(start);
    long months = TimeUnit.MONTH.index(end) - TimeUnit.MONTH.index(start) - (isShort ? 1 : 0);
    return months / unit.months();
  }

  public static Kernel bucket(Interval interval) {
    return bucket(interval, BUCKET_ORIGIN);
  }

  /** Buckets of months start on the first of the origin's month. */
  public static Kernel bucket(Interval interval, long start) {
    boolean inMonths = interval.months() != 0;
    if (inMonths && (interval.days() != 0 || interval.micros() != 0)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the width of a time bucket cannot have both months and days or time");
    }
    long width =
        inMonths ? interval.months() : Times.add(interval.micros(), interval.days(), Times.DAY);
    if (width <= 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("the width of a time bucket must be above zero");
    }
    if (inMonths) {
      long origin = TimeUnit.MONTH.index(start);
      return byDay(
          time -> {
            long past = Math.floorMod(TimeUnit.MONTH.index(time) - origin, width);
            LocalDate first = LocalDate.ofEpochDay(Times.day(time)).withDayOfMonth(1);
            return Times.midnight(first.minusMonths(past).toEpochDay());
          });
    }
    long phase = Math.floorMod(start, width);
    return Kernels.longs(time -> time - Math.floorMod(Math.floorMod(time, width) - phase, width));
  }

  /** As Spark counts them: whole between like days or two last days, and else at 31 days each. */
  public static double monthsBetween(long start, long end) {
    long months = TimeUnit.MONTH.index(end) - TimeUnit.MONTH.index(start);
    long days = TimeField.DAY.of(end) - TimeField.DAY.of(start);
    if (days == 0
        || (lastDayOfMonth(start) == Times.day(start) && lastDayOfMonth(end) == Times.day(end))) {
      return (double) months;
    }
    long micros = days * Times.DAY + Times.timeOfDay(end) - Times.timeOfDay(start);
    return (double) Math.round(((double) months + (double) micros / (31.0 * Times.DAY)) * 1e8)
        / 1e8;
  }

  public static Kernel lastDayOfMonth() {
    return byDay(TimeKernels::lastDayOfMonth);
  }

  private static long lastDayOfMonth(long timestamp) {
    LocalDate date = LocalDate.ofEpochDay(Times.day(timestamp));
    return date.withDayOfMonth(date.lengthOfMonth()).toEpochDay();
  }
}
