package io.halite.type;

import io.halite.error.ErrorCode;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.time.temporal.TemporalUnit;
import java.time.temporal.UnsupportedTemporalTypeException;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * An INTERVAL value. The parts stay apart, since months differ in days and days in hours. SQL
 * compares intervals by {@link #length}; {@code equals} also tells 1 day from 24 hours.
 */
public record Interval(int months, int days, long micros)
    implements TemporalAmount, Comparable<Interval>, Serializable {
  public static final Interval ZERO = new Interval(0, 0, 0);

  /** What a month counts as where there is no date to start from. */
  public static final int DAYS_IN_MONTH = 30;

  private static final long DAY = 86_400_000_000L;

  /** Fails with 22008 if the months or days do not fit. */
  public static Interval of(long months, long days, long micros) {
    if (months != (int) months || days != (int) days) {
      throw ErrorCode.DATETIME_OVERFLOW.error("the interval is out of range");
    }
    return new Interval((int) months, (int) days, micros);
  }

  /** The microseconds, at 30 days a month and 24 hours a day, boxed as a DECIMAL is. */
  public Object length() {
    long allDays = (long) months * DAYS_IN_MONTH + days;
    try {
      return Math.addExact(Math.multiplyExact(allDays, DAY), micros);
    } catch (ArithmeticException wide) {
      BigInteger whole = BigInteger.valueOf(allDays).multiply(BigInteger.valueOf(DAY));
      return Values.unscaled(whole.add(BigInteger.valueOf(micros)));
    }
  }

  /** Fails with 42804 if it has hours or less. */
  public Period toPeriod() {
    if (micros != 0) {
      throw ErrorCode.TYPE_MISMATCH.error("a Period cannot hold the time of " + this);
    }
    return Period.of(0, months, days).normalized();
  }

  /** With 24 hours to a day. Fails with 42804 if it has months. */
  public Duration toDuration() {
    if (months != 0) {
      throw ErrorCode.TYPE_MISMATCH.error("a Duration cannot hold the months of " + this);
    }
    return Duration.of(micros, ChronoUnit.MICROS).plusDays(days);
  }

  @Override
  public List<TemporalUnit> getUnits() {
    return List.of(ChronoUnit.MONTHS, ChronoUnit.DAYS, ChronoUnit.MICROS);
  }

  @Override
  public long get(TemporalUnit unit) {
    int position = getUnits().indexOf(unit);
    if (position < 0) {
      throw new UnsupportedTemporalTypeException("an interval has no " + unit);
    }
    return position == 0 ? months : position == 1 ? days : micros;
  }

  @Override
  public Temporal addTo(Temporal time) {
    return time.plus(Period.of(0, months, days)).plus(Duration.of(micros, ChronoUnit.MICROS));
  }

  @Override
  public Temporal subtractFrom(Temporal time) {
    return time.minus(Period.of(0, months, days)).minus(Duration.of(micros, ChronoUnit.MICROS));
  }

  /** By length, and of equal lengths the one with fewer months and days first. */
  @Override
  public int compareTo(Interval other) {
    int order = Values.compare(length(), other.length());
    order = order != 0 ? order : Integer.compare(months, other.months);
    return order != 0 ? order : Integer.compare(days, other.days);
  }

  /** As SQL writes it: {@code 1 year 2 months 3 days 04:05:06.5}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ");
    count(text, months / 12, "year");
    count(text, months % 12, "month");
    count(text, days, "day");
    if (micros != 0 || text.length() == 0) {
      Duration clock = Duration.of(micros, ChronoUnit.MICROS).abs();
      String fraction =
          BigDecimal.valueOf(clock.toNanosPart(), 9).stripTrailingZeros().toPlainString();
      text.add(
          String.format(
              Locale.ROOT,
              "%s%02d:%02d:%02d%s",
              micros < 0 ? "-" : "",
              clock.toHours(),
              clock.toMinutesPart(),
              clock.toSecondsPart(),
              fraction.substring(1)));
    }
    return text.toString();
  }

  private static void count(StringJoiner text, long count, String unit) {
    if (count != 0) {
      text.add(count + " " + unit + (Math.abs(count) == 1 ? "" : "s"));
    }
  }
}
