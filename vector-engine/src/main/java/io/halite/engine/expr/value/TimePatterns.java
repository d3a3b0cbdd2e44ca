package io.halite.engine.expr.value;

import io.halite.engine.expr.value.TimeFormat.Dialect;
import java.time.DayOfWeek;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongFunction;

/** Translates each dialect's patterns for java.time. A bad one is an IllegalArgumentException. */
final class TimePatterns {
  private final DateTimeFormatterBuilder builder;
  private final boolean reading;

  private TimePatterns(DateTimeFormatterBuilder builder, boolean reading) {
    this.builder = builder;
    this.reading = reading;
  }

  static void append(
      DateTimeFormatterBuilder builder, String pattern, Dialect dialect, boolean reading) {
    TimePatterns patterns = new TimePatterns(builder, reading);
    switch (dialect) {
      case JAVA -> patterns.java(pattern);
      case STRFTIME -> patterns.strftime(pattern);
      case POSTGRES -> new PostgresPatterns(builder, patterns, reading).append(pattern);
    }
  }

  private void java(String pattern) {
    boolean quoted = false;
    for (int i = 0; i < pattern.length(); i++) {
      char letter = pattern.charAt(i);
      quoted ^= letter == '\'';
      if (!quoted && letter == 'p') {
        // Padding fails on a value that is too wide, and writing a time must not fail.
        throw new IllegalArgumentException("p is not a field");
      }
      if (!quoted && "YwWFQqGKkABnN".indexOf(letter) >= 0) {
        refuseToRead(letter == 'Y' ? "Y, the year of a week (yyyy is the year)," : "" + letter);
      }
    }
    builder.appendPattern(pattern);
  }

  private void strftime(String pattern) {
    builder.parseLenient();
    for (int i = 0; i < pattern.length(); i++) {
      if (pattern.charAt(i) != '%') {
        builder.appendLiteral(pattern.charAt(i));
        continue;
      }
      boolean padded = !pattern.startsWith("-", i + 1);
      i += padded ? 1 : 2;
      if (i == pattern.length()) {
        throw new IllegalArgumentException("it ends in the middle of a field");
      }
      field(pattern.charAt(i), padded);
    }
  }

  void field(char letter, boolean padded) {
    int two = padded ? 2 : 1;
    if ("GVUW".indexOf(letter) >= 0) {
      refuseToRead("a week or its year");
    }
    switch (letter) {
      case 'Y' -> builder.appendValue(ChronoField.YEAR, 4, 7, SignStyle.NORMAL);
      case 'G' -> builder.appendValue(IsoFields.WEEK_BASED_YEAR, 4, 7, SignStyle.NORMAL);
      case 'y' -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1969);
      case 'm' -> number(ChronoField.MONTH_OF_YEAR, two);
      case 'd' -> number(ChronoField.DAY_OF_MONTH, two);
      case 'j' -> number(ChronoField.DAY_OF_YEAR, padded ? 3 : 1);
      case 'H' -> number(ChronoField.HOUR_OF_DAY, two);
      case 'I' -> number(ChronoField.CLOCK_HOUR_OF_AMPM, two);
      case 'M' -> number(ChronoField.MINUTE_OF_HOUR, two);
      case 'S' -> number(ChronoField.SECOND_OF_MINUTE, two);
      case 'V' -> number(IsoFields.WEEK_OF_WEEK_BASED_YEAR, two);
      case 'U' -> number(WeekFields.of(DayOfWeek.SUNDAY, 7).weekOfYear(), two);
      case 'W' -> number(WeekFields.of(DayOfWeek.MONDAY, 7).weekOfYear(), two);
      case 'u' -> number(ChronoField.DAY_OF_WEEK, 1);
      case 'w' -> names(ChronoField.DAY_OF_WEEK, day -> Long.toString(day % 7));
      case 'g' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 3, 3, false);
      case 'f' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 6, 6, false);
      case 'n' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 9, 9, false);
      case 'a' -> builder.appendPattern("EEE");
      case 'A' -> builder.appendPattern("EEEE");
      case 'b', 'h' -> builder.appendPattern("MMM");
      case 'B' -> builder.appendPattern("MMMM");
      case 'p' -> names(ChronoField.AMPM_OF_DAY, half -> half == 0 ? "AM" : "PM");
      case 'z' -> builder.appendOffset(reading ? "+HH" : "+HH:mm", reading ? "Z" : "+00");
      case 'Z' -> builder.appendZoneOrOffsetId();
      case 'c' -> strftime("%x %X");
      case 'x', 'F' -> strftime("%Y-%m-%d");
      case 'X', 'T' -> strftime("%H:%M:%S");
      case '%' -> builder.appendLiteral('%');
      default -> throw new IllegalArgumentException("%" + letter + " is not a field");
    }
  }

  void number(TemporalField field, int width) {
    if (width == 1) {
      builder.appendValue(field);
    } else {
      builder.appendValue(field, width);
    }
  }

  void names(ChronoField field, LongFunction<String> name) {
    Map<Long, String> names = new HashMap<>();
    for (long value = field.range().getMinimum(); value <= field.range().getMaximum(); value++) {
      names.put(value, name.apply(value));
    }
    builder.appendText(field, names);
  }

  void refuseToRead(String field) {
    if (reading) {
      throw new IllegalArgumentException(field + " can be written but not read");
    }
  }
}
