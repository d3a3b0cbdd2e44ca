package io.halite.engine.expr.value;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The lengths of time that values are truncated to, counted in and moved by. */
public enum TimeUnit {
  MICROSECOND(0, 1, "us", "usec"),
  MILLISECOND(0, 1000, "ms", "msec"),
  SECOND(0, Times.SECOND, "s", "sec"),
  MINUTE(0, Times.MINUTE, "m", "min"),
  HOUR(0, Times.HOUR, "h", "hr"),
  DAY(0, Times.DAY, "d", "dd", "dayofmonth"),
  /** From Monday. */
  WEEK(0, 7 * Times.DAY, "w", "weekofyear"),
  MONTH(1, 0, "mon", "mm"),
  QUARTER(3, 0, "q"),
  YEAR(12, 0, "y", "yr", "yy", "yyyy"),
  DECADE(120, 0, "dec"),
  CENTURY(1200, 0, "cent", "centuries"),
  MILLENNIUM(12_000, 0, "mil", "millennia");

  /** 1970 began on a Thursday. */
  private static final int DAYS_AFTER_MONDAY = 3;

  private final int months;
  private final long micros;
  private final String aliases;

  TimeUnit(int months, long micros, String... aliases) {
    this.months = months;
    this.micros = micros;
    this.aliases = String.join(" ", aliases);
  }

  /** The unit of a name, plural or abbreviation in any case. */
  public static @Nullable TimeUnit find(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    for (TimeUnit unit : values()) {
      String text = unit.text();
      if (lower.equals(text) || lower.equals(text + "s")) {
        return unit;
      }
    }
    for (TimeUnit unit : values()) {
      for (String alias : List.of(unit.aliases.split(" ", -1))) {
        if (lower.equals(alias) || (alias.length() > 1 && lower.equals(alias + "s"))) {
          return unit;
        }
      }
    }
    return null;
  }

  /** The canonical name, which calls hold as a literal. */
  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String plural() {
    return this == CENTURY ? "centuries" : this == MILLENNIUM ? "millennia" : text() + "s";
  }

  /** The length in months, or 0 if it is fixed. */
  public int months() {
    return months;
  }

  /** The length in microseconds, or 0 if it varies. */
  public long micros() {
    return micros;
  }

  public boolean isWholeDays() {
    return compareTo(DAY) >= 0;
  }

  /** The first day of the unit that holds a day. */
  public long truncateDay(long days) {
    if (months == 0) {
      return this == WEEK ? days - Math.floorMod(days + DAYS_AFTER_MONDAY, 7) : days;
    }
    long month = indexOfDay(days) * months;
    return LocalDate.of((int) Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, 1)
        .toEpochDay();
  }

  /** The start of the unit that holds a timestamp. */
  public long truncate(long timestamp) {
    if (isWholeDays()) {
      return Times.midnight(truncateDay(Times.day(timestamp)));
    }
    long start = timestamp - Math.floorMod(timestamp, micros);
    return start > timestamp ? Long.MIN_VALUE : start;
  }

  /** Numbers the units in order, so that a difference counts the boundaries between two times. */
  public long index(long timestamp) {
    // A constant divisor compiles to a multiplication.
    return switch (this) {
      case MICROSECOND -> timestamp;
      case MILLISECOND -> Math.floorDiv(timestamp, 1000);
      case SECOND -> Math.floorDiv(timestamp, Times.SECOND);
      case MINUTE -> Math.floorDiv(timestamp, Times.MINUTE);
      case HOUR -> Math.floorDiv(timestamp, Times.HOUR);
      case DAY, WEEK, MONTH, QUARTER, YEAR, DECADE, CENTURY, MILLENNIUM ->
          indexOfDay(Times.day(timestamp));
    };
  }

  private long indexOfDay(long days) {
    if (months == 0) {
      return this == WEEK ? Math.floorDiv(days + DAYS_AFTER_MONDAY, 7) : days;
    }
    LocalDate date = LocalDate.ofEpochDay(days);
    return Math.floorDiv(date.getYear() * 12L + date.getMonthValue() - 1, months);
  }
}
