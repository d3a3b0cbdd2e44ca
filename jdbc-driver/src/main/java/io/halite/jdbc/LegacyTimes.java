package io.halite.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;

/**
 * The java.sql date classes. With no calendar they stand for what they print, so a value reads the
 * same in any JVM zone. With one they stand for an instant in the calendar's zone.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's signatures require these classes.
final class LegacyTimes {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private LegacyTimes() {}

  /**
   * A Date, unless that would print another day: before the year 1, or one that a calendar skips.
   */
  static Object dateIfExact(LocalDate date) {
    Date legacy = Date.valueOf(date);
    return legacy.toLocalDate().equals(date) ? legacy : date;
  }

  /** A Timestamp, unless that would print another time, as in an hour that the JVM's zone skips. */
  static Object timestampIfExact(LocalDateTime local) {
    Timestamp legacy = Timestamp.valueOf(local);
    return legacy.toLocalDateTime().equals(local) ? legacy : local;
  }

  /** Time.valueOf drops the milliseconds. */
  static Time time(LocalTime time) {
    return new Time(Time.valueOf(time).getTime() + time.get(ChronoField.MILLI_OF_SECOND));
  }

  static LocalTime local(Time time) {
    return time.toLocalTime().withNano(Math.floorMod(time.getTime(), 1000) * NANOS_PER_MILLI);
  }

  static LocalDateTime local(java.util.Date value, Calendar calendar) {
    return LocalDateTime.ofInstant(instant(value), calendar.getTimeZone().toZoneId());
  }

  static Instant instant(java.util.Date value) {
    return value instanceof Timestamp precise
        ? precise.toInstant()
        : Instant.ofEpochMilli(value.getTime());
  }

  static Instant instant(LocalDateTime local, Calendar calendar) {
    return local.atZone(calendar.getTimeZone().toZoneId()).toInstant();
  }
}
