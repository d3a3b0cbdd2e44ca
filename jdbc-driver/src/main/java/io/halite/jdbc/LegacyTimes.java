package io.halite.jdbc;

import io.halite.engine.expr.value.Times;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * The java.sql date classes. With no calendar they stand for what they print, so a value reads the
 * same in any JVM zone. With one they stand for an instant in the calendar's zone.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's signatures require these classes.
final class LegacyTimes {

  private static final long MILLIS_PER_DAY = 86_400_000;

  /** From 1970 to this day, the old calendar is the ISO one. */
  private static final long LAST_PLAIN_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private LegacyTimes() {}

  /** Midnight in the JVM's zone, found with no calendar; null if its clocks change about then. */
  static @Nullable Date plainDate(long epochDay, TimeZone own) {
    if (epochDay < 0 || epochDay > LAST_PLAIN_DAY) {
      return null;
    }
    long millis = epochDay * MILLIS_PER_DAY;
    int offset = own.getOffset(millis - MILLIS_PER_DAY);
    return offset == own.getOffset(millis + MILLIS_PER_DAY) ? new Date(millis - offset) : null;
  }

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

  /** What the calendar shows at the value's instant; with none, what the value prints. */
  static LocalDateTime local(java.util.Date value, @Nullable Calendar calendar) {
    Calendar fields = gregorian(calendar);
    fields.setTimeInMillis(value.getTime());
    int year = fields.get(Calendar.YEAR);
    long day =
        Times.makeDate(
            fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            fields.get(Calendar.MONTH) + 1L,
            fields.get(Calendar.DAY_OF_MONTH));
    return LocalDate.ofEpochDay(day)
        .atTime(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            instant(value).get(ChronoField.NANO_OF_SECOND));
  }

  static Instant instant(java.util.Date value) {
    return value instanceof Timestamp precise
        ? precise.toInstant()
        : Instant.ofEpochMilli(value.getTime());
  }

  static Instant instant(LocalDateTime local, Calendar calendar) {
    Calendar fields = gregorian(calendar);
    fields.clear();
    fields.set(Calendar.ERA, local.getYear() > 0 ? GregorianCalendar.AD : GregorianCalendar.BC);
    fields.set(
        local.get(ChronoField.YEAR_OF_ERA),
        local.getMonthValue() - 1,
        local.getDayOfMonth(),
        local.getHour(),
        local.getMinute(),
        local.getSecond());
    return fields.toInstant().plusNanos(local.getNano());
  }

  /**
   * These classes differ from java.time in their offsets before 1900, and their days before 1582.
   */
  private static Calendar gregorian(@Nullable Calendar given) {
    GregorianCalendar calendar =
        new GregorianCalendar(
            given == null ? TimeZone.getDefault() : given.getTimeZone(), Locale.ROOT);
    if (given instanceof GregorianCalendar own) {
      calendar.setGregorianChange(own.getGregorianChange());
    }
    return calendar;
  }
}
