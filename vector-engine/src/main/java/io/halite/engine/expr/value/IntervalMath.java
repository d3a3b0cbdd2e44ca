package io.halite.engine.expr.value;

import static io.halite.engine.expr.value.Times.DAY;
import static io.halite.engine.expr.value.Times.SECOND;
import static io.halite.type.Interval.DAYS_IN_MONTH;

import io.halite.type.Interval;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.function.DoubleUnaryOperator;

/** Arithmetic on intervals, and between them and times, with DuckDB's results. */
public final class IntervalMath {
  private static final double SECONDS_IN_DAY = 86_400;

  /** A year counts as 365.25 days in seconds, which is this many more than twelve months do. */
  private static final double SPARE_DAYS_IN_YEAR = 5.25;

  private IntervalMath() {}

  /** Elapsed time as days and the rest. */
  public static Interval span(long micros) {
    return new Interval(0, (int) (micros / DAY), micros % DAY);
  }

  /** So many of a unit, in the one part that the unit belongs to. */
  public static Interval of(TimeUnit unit) {
    return unit.isWholeDays()
        ? Interval.of(unit.months(), unit.micros() / DAY, 0)
        : new Interval(0, 0, unit.micros());
  }

  public static Interval sum(Interval left, Interval right) {
    return Interval.of(
        (long) left.months() + right.months(),
        (long) left.days() + right.days(),
        Times.add(left.micros(), right.micros(), 1));
  }

  public static Interval times(Interval interval, long factor) {
    return Interval.of(
        Times.add(0, interval.months(), factor),
        Times.add(0, interval.days(), factor),
        Times.add(0, interval.micros(), factor));
  }

  /** Scales each part. A fraction of a month becomes days, and a fraction of a day becomes time. */
  public static Interval scale(Interval interval, DoubleUnaryOperator scaling) {
    double months = scaling.applyAsDouble(interval.months());
    double days = scaling.applyAsDouble(interval.days());
    double spareDays = toMillionths(months % 1 * DAYS_IN_MONTH);
    double seconds = toMillionths((days % 1 + spareDays % 1) * SECONDS_IN_DAY);
    double micros =
        scaling.applyAsDouble((double) interval.micros()) + seconds % SECONDS_IN_DAY * SECOND;
    return Interval.of(
        whole(months),
        Times.add(whole(days), (long) spareDays + (long) (seconds / SECONDS_IN_DAY), 1),
        whole(Math.rint(micros)));
  }

  private static double toMillionths(double value) {
    return Math.rint(value * SECOND) / SECOND;
  }

  private static long whole(double value) {
    if (!(Math.abs(value) < 0x1p63)) {
      throw Times.overflow();
    }
    return (long) value;
  }

  /** The mean of so many intervals whose parts have these sums. */
  public static Interval mean(BigInteger months, BigInteger days, BigInteger micros, long count) {
    BigInteger divisor = BigInteger.valueOf(count);
    BigInteger[] inMonths = months.divideAndRemainder(divisor);
    BigInteger[] spareDays =
        inMonths[1].multiply(BigInteger.valueOf(DAYS_IN_MONTH)).divideAndRemainder(divisor);
    BigInteger[] inDays = days.divideAndRemainder(divisor);
    BigInteger spare = spareDays[1].add(inDays[1]).multiply(BigInteger.valueOf(DAY));
    return Interval.of(
        inMonths[0].longValue(),
        inDays[0].longValue() + spareDays[0].longValue(),
        Times.add(micros.divide(divisor).longValue(), spare.divide(divisor).longValue(), 1));
  }

  public static double seconds(Interval interval) {
    int years = interval.months() / 12;
    double days =
        years * SPARE_DAYS_IN_YEAR + (double) interval.months() * DAYS_IN_MONTH + interval.days();
    return days * SECONDS_IN_DAY + (double) interval.micros() / SECOND;
  }

  /** Without the parts that are finer than a unit. */
  public static Interval truncate(Interval interval, TimeUnit unit) {
    Interval step = of(unit);
    if (step.months() > 0) {
      return new Interval(interval.months() - interval.months() % step.months(), 0, 0);
    }
    return step.days() > 0
        ? new Interval(interval.months(), interval.days() - interval.days() % step.days(), 0)
        : new Interval(
            interval.months(),
            interval.days(),
            interval.micros() - interval.micros() % step.micros());
  }

  /** The months, then the days, then the time. */
  public static long addToTimestamp(long time, Interval interval) {
    long moved = interval.months() == 0 ? time : Times.addMonths(time, interval.months());
    return Times.add(Times.add(moved, interval.days(), DAY), interval.micros(), 1);
  }

  /** Months and days follow the zone's calendar. A step backwards takes the time first. */
  public static long addToInstant(long instant, Interval interval, ZoneRules zone) {
    boolean backwards = interval.months() < 0 || interval.days() < 0 || interval.micros() < 0;
    long moved = Times.add(instant, interval.micros(), backwards ? 1 : 0);
    if (interval.months() != 0) {
      moved = Times.fromLocal(Times.addMonths(Times.toLocal(moved, zone), interval.months()), zone);
    }
    return Times.add(addDays(moved, interval.days(), zone), interval.micros(), backwards ? 0 : 1);
  }

  /** In an hour that clocks repeat, it keeps the offset that it started with. */
  private static long addDays(long instant, long days, ZoneRules zone) {
    if (days == 0) {
      return instant;
    }
    long local = Times.add(Times.toLocal(instant, zone), days, DAY);
    ZoneOffsetTransition change = zone.getTransition(Times.toDateTime(local));
    return change != null && change.isValidOffset(Times.offsetAt(instant, zone))
        ? Times.add(instant, days, DAY)
        : Times.fromLocal(local, zone);
  }

  /** The whole days of the zone's calendar from one instant to another, and the rest. */
  public static Interval between(long start, long end, ZoneRules zone) {
    if (end < start) {
      return times(between(/* start= */ end, /* end= */ start, zone), -1);
    }
    long days = Times.add(end, start, -1) / DAY + 1;
    while (addDays(start, days, zone) > end) {
      days--;
    }
    return Interval.of(0, days, end - addDays(start, days, zone));
  }

  /** The difference field by field. Days are borrowed from the month of the earlier timestamp. */
  public static Interval age(long start, long end) {
    if (end < start) {
      return times(age(/* start= */ end, /* end= */ start), -1);
    }
    LocalDate first = LocalDate.ofEpochDay(Times.day(start));
    long micros = Times.timeOfDay(end) - Times.timeOfDay(start);
    long days = TimeField.DAY.of(end) - first.getDayOfMonth() - (micros < 0 ? 1 : 0);
    long months = TimeUnit.MONTH.index(end) - TimeUnit.MONTH.index(start);
    return days < 0
        ? Interval.of(months - 1, days + first.lengthOfMonth(), Times.timeOfDay(micros))
        : Interval.of(months, days, Times.timeOfDay(micros));
  }
}
