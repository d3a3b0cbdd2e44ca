package io.halite.engine.expr.value;

import io.halite.error.HaliteException;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads ISO dates, times and timestamps. Each method gives null for text that is not one. */
public final class TimeParser {
  private static final long INVALID = Long.MIN_VALUE;
  private static final int MAX_YEAR = 290_000;

  private final String text;
  private int position;

  private TimeParser(String text) {
    this.text = text.strip();
  }

  /** A time after the date is checked and dropped. */
  public static @Nullable Long date(String text) {
    TimeParser parser = new TimeParser(text);
    long days = parser.days();
    return days != INVALID && (parser.atEnd() || timestamp(text, null) != null) ? days : null;
  }

  public static @Nullable Long time(String text) {
    TimeParser parser = new TimeParser(text);
    long micros = parser.clock();
    if (micros != INVALID && parser.zone(ZoneOffset.UTC) != null) {
      return micros;
    }
    Long timestamp = timestamp(text, null);
    return timestamp == null ? null : Times.timeOfDay(timestamp);
  }

  /**
   * The instant, in {@code zone} unless the text names its own. With no {@code zone}, the clock
   * time as it is written.
   */
  public static @Nullable Long timestamp(String text, @Nullable ZoneId zone) {
    TimeParser parser = new TimeParser(text);
    long days = parser.days();
    if (days == INVALID) {
      return null;
    }
    long clock = 0;
    if (!parser.atEnd()) {
      clock = parser.accept('T') || parser.skipSpaces() ? parser.clock() : INVALID;
    }
    ZoneId written = clock == INVALID ? null : parser.zone(zone == null ? ZoneOffset.UTC : zone);
    if (written == null) {
      return null;
    }
    long local = days * Times.DAY + clock;
    return zone == null ? local : Times.fromLocal(local, written);
  }

  /** The day of a year, month and day of the month, or null if there is none. */
  public static @Nullable Long epochDay(long year, long month, long day) {
    boolean valid =
        year >= -MAX_YEAR
            && year <= MAX_YEAR
            && month >= 1
            && month <= 12
            && day >= 1
            && (day <= 28 || day <= Month.of((int) month).length(Year.isLeap(year)));
    return valid ? LocalDate.of((int) year, (int) month, (int) day).toEpochDay() : null;
  }

  private long days() {
    boolean negative = accept('-');
    int year = digits(2, 6);
    char separator = atEnd() ? 0 : text.charAt(position++);
    int month = digits(1, 2);
    int day = accept(separator) ? digits(1, 2) : -1;
    if (year < 0 || "-/ ".indexOf(separator) < 0) {
      return INVALID;
    }
    if (text.startsWith(" (BC)", position)) {
      position += " (BC)".length();
      year = 1 - year;
    }
    Long days = epochDay(negative ? -year : year, month, day);
    return days == null ? INVALID : days;
  }

  private long clock() {
    int hour = digits(1, 2);
    int minute = accept(':') ? digits(1, 2) : -1;
    int second = accept(':') ? digits(1, 2) : 0;
    long fraction = 0;
    if (accept('.')) {
      for (long unit = Times.SECOND / 10; atDigit(); unit /= 10) {
        fraction += unit * (text.charAt(position++) - '0');
      }
    }
    long micros = hour * Times.HOUR + minute * Times.MINUTE + second * Times.SECOND + fraction;
    boolean valid = (hour | minute | second) >= 0 && minute < 60 && second < 60;
    return valid && micros <= Times.DAY ? micros : INVALID;
  }

  /** The rest of the text as a zone. */
  private @Nullable ZoneId zone(ZoneId absent) {
    skipSpaces();
    try {
      return atEnd() ? absent : Times.zone(text.substring(position));
    } catch (HaliteException unknown) {
      return null;
    }
  }

  private int digits(int least, int most) {
    int start = position;
    int value = 0;
    while (atDigit() && position - start < most) {
      value = value * 10 + text.charAt(position++) - '0';
    }
    return position - start < least ? -1 : value;
  }

  private boolean skipSpaces() {
    int start = position;
    while (!atEnd() && text.charAt(position) == ' ') {
      position++;
    }
    return position > start;
  }

  private boolean accept(char expected) {
    boolean found = !atEnd() && text.charAt(position) == expected;
    position += found ? 1 : 0;
    return found;
  }

  private boolean atDigit() {
    return !atEnd() && text.charAt(position) >= '0' && text.charAt(position) <= '9';
  }

  private boolean atEnd() {
    return position == text.length();
  }
}
