package io.halite.engine.expr.value;

import static java.util.Map.entry;

import io.halite.engine.expr.value.TimeFormat.Dialect;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;

/** Translates each dialect's patterns for java.time. A bad one is an IllegalArgumentException. */
final class TimePatterns {
  /** PostgreSQL's numeric fields as strftime's, with longer spellings first. */
  private static final List<Map.Entry<String, String>> POSTGRES_NUMBERS =
      List.of(
          entry("HH24", "H"),
          entry("HH12", "I"),
          entry("HH", "I"),
          entry("MI", "M"),
          entry("SS", "S"),
          entry("MS", "g"),
          entry("US", "f"),
          entry("YYYY", "Y"),
          entry("YY", "y"),
          entry("IYYY", "G"),
          entry("MM", "m"),
          entry("DDD", "j"),
          entry("DD", "d"),
          entry("IW", "V"),
          entry("ID", "u"),
          entry("AM", "p"),
          entry("PM", "p"),
          entry("TZ", "Z"),
          entry("OF", "z"));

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
      case POSTGRES -> patterns.postgres(pattern);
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

  private void field(char letter, boolean padded) {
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

  private void postgres(String pattern) {
    builder.parseLenient();
    int i = 0;
    while (i < pattern.length()) {
      boolean padded = !pattern.regionMatches(true, i, "FM", 0, 2);
      i += padded ? 0 : 2;
      i += i < pattern.length() ? postgresField(pattern, i, padded) : 0;
    }
  }

  /** Returns how many characters it took. */
  private int postgresField(String pattern, int start, boolean padded) {
    if (pattern.charAt(start) == '"') {
      int end = (pattern + '"').indexOf('"', start + 1);
      builder.appendLiteral(pattern.substring(start + 1, end));
      return end + 1 - start;
    }
    for (String word : List.of("MONTH", "MON", "DAY", "DY")) {
      if (pattern.regionMatches(true, start, word, 0, word.length())) {
        postgresName(word, pattern.substring(start, start + 2), padded && !reading);
        return word.length();
      }
    }
    for (Map.Entry<String, String> number : POSTGRES_NUMBERS) {
      if (pattern.regionMatches(true, start, number.getKey(), 0, number.getKey().length())) {
        field(number.getValue().charAt(0), padded);
        return number.getKey().length();
      }
    }
    if (pattern.regionMatches(true, start, "WW", 0, 2)) {
      refuseToRead("WW");
      number(ChronoField.ALIGNED_WEEK_OF_YEAR, padded ? 2 : 1);
      return 2;
    }
    switch (Character.toUpperCase(pattern.charAt(start))) {
      case 'Q' -> {
        refuseToRead("Q");
        number(IsoFields.QUARTER_OF_YEAR, 1);
      }
      case 'D' -> names(ChronoField.DAY_OF_WEEK, day -> Long.toString(day % 7 + 1));
      default -> builder.appendLiteral(pattern.charAt(start));
    }
    return 1;
  }

  /** The name takes its case from the pattern's first two letters. */
  private void postgresName(String word, String spelling, boolean padded) {
    boolean isMonth = word.startsWith("M");
    boolean isShort = word.equals("MON") || word.equals("DY");
    names(
        isMonth ? ChronoField.MONTH_OF_YEAR : ChronoField.DAY_OF_WEEK,
        value -> {
          String name = isMonth ? Month.of((int) value).name() : DayOfWeek.of((int) value).name();
          name = isShort ? name.substring(0, 3) : name + " ".repeat(padded ? 9 - name.length() : 0);
          int capitals =
              Character.isLowerCase(spelling.charAt(0))
                  ? 0
                  : Character.isLowerCase(spelling.charAt(1)) ? 1 : name.length();
          return name.substring(0, capitals) + name.substring(capitals).toLowerCase(Locale.ROOT);
        });
  }

  private void number(TemporalField field, int width) {
    if (width == 1) {
      builder.appendValue(field);
    } else {
      builder.appendValue(field, width);
    }
  }

  private void names(ChronoField field, LongFunction<String> name) {
    Map<Long, String> names = new HashMap<>();
    for (long value = field.range().getMinimum(); value <= field.range().getMaximum(); value++) {
      names.put(value, name.apply(value));
    }
    builder.appendText(field, names);
  }

  private void refuseToRead(String field) {
    if (reading) {
      throw new IllegalArgumentException(field + " can be written but not read");
    }
  }
}
