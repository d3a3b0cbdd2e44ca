package io.halite.engine.expr.value;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Map;

/** Dates as days and timestamps as microseconds, and their zones. */
public final class Times {
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;

  /** The time zone database has these, but Java does not. */
  private static final Map<String, String> OLD_ZONES =
      Map.of("EST", "-05:00", "MST", "-07:00", "HST", "-10:00");

  private static final long MAX_DAYS = Long.MAX_VALUE / DAY;

  private Times() {}

  /** Midnight on a day. Past the year 294,000 it is the last midnight, so that it cannot fail. */
  public static long midnight(long days) {
    return Math.max(-MAX_DAYS, Math.min(MAX_DAYS, days)) * DAY;
  }

  public static long day(long micros) {
    return Math.floorDiv(micros, DAY);
  }

  public static long timeOfDay(long micros) {
    return Math.floorMod(micros, DAY);
  }

  public static LocalDateTime toDateTime(long micros) {
    return LocalDateTime.of(LocalDate.ofEpochDay(day(micros)), toTime(micros));
  }

  public static LocalTime toTime(long micros) {
    return LocalTime.ofNanoOfDay(timeOfDay(micros) * 1000);
  }

  public static Instant toInstant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, SECOND), Math.floorMod(micros, SECOND) * 1000);
  }

  public static long micros(LocalDateTime time) {
    return add(time.toLocalTime().toNanoOfDay() / 1000, time.toLocalDate().toEpochDay(), DAY);
  }

  public static long micros(Instant instant) {
    return add(instant.getNano() / 1000, instant.getEpochSecond(), SECOND);
  }

  /** {@code start + count * unit}. */
  public static long add(long start, long count, long unit) {
    try {
      return Math.addExact(start, Math.multiplyExact(count, unit));
    } catch (ArithmeticException e) {
      throw overflow();
    }
  }

  /** The same day of the month so many months later, or that month's last day. */
  public static long addMonths(long micros, long months) {
    try {
      return add(
          timeOfDay(micros),
          LocalDate.ofEpochDay(day(micros)).plusMonths(months).toEpochDay(),
          DAY);
    } catch (DateTimeException e) {
      throw overflow();
    }
  }

  public static long makeDate(long year, long month, long day) {
    Long days = TimeParser.epochDay(year, month, day);
    if (days == null) {
      throw ErrorCode.DATETIME_OVERFLOW.error("there is no date " + year + "-" + month + "-" + day);
    }
    return days;
  }

  public static long makeTime(long hour, long minute, double second) {
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || !(second >= 0 && second < 60)) {
      throw ErrorCode.DATETIME_OVERFLOW.error(
          "there is no time " + hour + ":" + minute + ":" + second);
    }
    return hour * HOUR + minute * MINUTE + Math.round(second * (double) SECOND);
  }

  public static HaliteException overflow() {
    return ErrorCode.DATETIME_OVERFLOW.error("the date, time or interval is out of range");
  }

  /** The zone of a name in any case, or of an offset such as +05:30. */
  public static ZoneId zone(String name) {
    try {
      return ZoneId.of(name, OLD_ZONES);
    } catch (DateTimeException e) {
      for (String known : ZoneId.getAvailableZoneIds()) {
        if (known.equalsIgnoreCase(name)) {
          return ZoneId.of(known);
        }
      }
      throw ErrorCode.INVALID_ARGUMENT.error(
          "unknown time zone '" + name + "'; use a name such as 'Europe/Paris' or 'UTC'", e);
    }
  }

  public static ZoneOffset offsetAt(long instant, ZoneRules zone) {
    return zone.getOffset(toInstant(instant));
  }

  /** What clocks in the zone show at an instant. */
  public static long toLocal(long instant, ZoneRules zone) {
    return shift(instant, offsetAt(instant, zone).getTotalSeconds());
  }

  /** The same, without the rules that a fixed offset would make anew. */
  static long toLocal(long instant, ZoneId zone) {
    return zone instanceof ZoneOffset offset
        ? shift(instant, offset.getTotalSeconds())
        : toLocal(instant, zone.getRules());
  }

  /** The instant of a local time: the later one if it comes twice, and past the gap if never. */
  public static long fromLocal(long local, ZoneRules zone) {
    LocalDateTime time = toDateTime(local);
    ZoneOffsetTransition change = zone.getTransition(time);
    ZoneOffset offset =
        change == null
            ? zone.getOffset(time)
            : change.isGap() ? change.getOffsetBefore() : change.getOffsetAfter();
    return shift(local, -offset.getTotalSeconds());
  }

  static long fromLocal(long local, ZoneId zone) {
    return zone instanceof ZoneOffset offset
        ? shift(local, -offset.getTotalSeconds())
        : fromLocal(local, zone.getRules());
  }

  /** Stops at the ends of the range, so that a change of zone cannot fail. */
  private static long shift(long micros, int seconds) {
    long shifted = micros + seconds * SECOND;
    if (seconds > 0 ? shifted < micros : shifted > micros) {
      return seconds > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    return shifted;
  }
}
