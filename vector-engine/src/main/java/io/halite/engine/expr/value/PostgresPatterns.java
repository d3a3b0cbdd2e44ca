package io.halite.engine.expr.value;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import com.google.common.base.Strings;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.time.temporal.TemporalField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates PostgreSQL's patterns, such as {@code FMDDth Mon YYYY}, for java.time. */
final class PostgresPatterns {
  /** Longer spellings come first. */
  private static final String FIELDS =
      "MONTH|MON|DAY|DY|HH24|HH12|HH|MI|SSSSS?|SS|MS|US|FF[1-6]|[AP]M|[AP]\\.M\\.|Y,YYY|Y{1,4}"
          + "|IDDD|ID|IW|IY{0,3}|MM|D{1,3}|WW?|Q|J|CC|RM|BC|AD|B\\.C\\.|A\\.D\\."
          + "|TZH:?TZM|TZH|TZM|TZ|OF|FX";

  /** Quoted text, a field with its prefix and suffix, or a character. THH is ISO's T and hours. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?is)\"(?<quoted>(?:\\\\.|[^\"])*+)\"?"
              + ("|(?<prefix>FM|TM)?(?<field>" + FIELDS + ")(?<suffix>TH(?!H))?")
              + "|FM|(?<other>.)");

  private final DateTimeFormatterBuilder builder;
  private final TimePatterns fields;
  private final boolean reading;

  PostgresPatterns(DateTimeFormatterBuilder builder, TimePatterns fields, boolean reading) {
    this.builder = builder;
    this.fields = fields;
    this.reading = reading;
  }

  void append(String pattern) {
    builder.parseLenient();
    for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
      String field = token.group("field");
      boolean padded = token.group("prefix") == null;
      if (token.group("suffix") != null) {
        ordinal(field, padded, token.group("suffix"));
      } else if (field != null) {
        field(field, padded);
      } else if (token.group("quoted") != null) {
        builder.appendLiteral(token.group("quoted").replaceAll("(?s)\\\\(.)", "$1"));
      } else if (token.group("other") != null) {
        builder.appendLiteral(token.group());
      }
    }
  }

  private void field(String spelling, boolean padded) {
    String word = spelling.toUpperCase(Locale.ROOT);
    switch (word) {
      case "HH24" -> fields.field('H', padded);
      case "HH12", "HH" -> fields.field('I', padded);
      case "MI" -> fields.field('M', padded);
      case "SS" -> fields.field('S', padded);
      case "MS" -> fields.field('g', padded);
      case "US" -> fields.field('f', padded);
      case "YYYY" -> fields.field('Y', padded);
      case "YY" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1970);
      case "IYYY" -> fields.field('G', padded);
      case "MM" -> fields.field('m', padded);
      case "DDD" -> fields.field('j', padded);
      case "DD" -> fields.field('d', padded);
      case "IW" -> fields.field('V', padded);
      case "ID" -> fields.field('u', padded);
      case "TZ" -> fields.field('Z', padded);
      case "OF" -> fields.field('z', padded);
      case "TZH" -> builder.appendOffset("+HH", "+00");
      case "TZHTZM" -> builder.appendOffset("+HHMM", "+0000");
      case "TZH:TZM" -> builder.appendOffset("+HH:MM", "+00:00");
      case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> {
        int digits = word.charAt(2) - '0';
        builder.appendFraction(NANO_OF_SECOND, digits, digits, false);
      }
      case "MONTH", "MON", "DAY", "DY" -> name(word, spelling, padded && !reading);
      case "AM", "PM", "A.M.", "P.M." ->
          fields.names(
              AMPM_OF_DAY, half -> inCaseOf(spelling, (half == 0 ? "A" : "P") + word.substring(1)));
      case "D" -> fields.names(DAY_OF_WEEK, day -> Long.toString(day % 7 + 1));
      case "WW" -> writeOnly(word, ChronoField.ALIGNED_WEEK_OF_YEAR, padded ? 2 : 1);
      case "W" -> writeOnly(word, ChronoField.ALIGNED_WEEK_OF_MONTH, 1);
      case "Q" -> writeOnly(word, IsoFields.QUARTER_OF_YEAR, 1);
      case "J" -> writeOnly(word, JulianFields.JULIAN_DAY, 1);
      case "SSSS", "SSSSS" -> writeOnly(word, ChronoField.SECOND_OF_DAY, 1);
      case "Y", "YYY", "I", "IY", "IYY" -> {
        fields.refuseToRead(word);
        TemporalField year = word.startsWith("I") ? IsoFields.WEEK_BASED_YEAR : ChronoField.YEAR;
        builder.appendValueReduced(year, word.length(), word.length(), 0);
      }
      case "FX" -> {}
      default -> throw unsupported(spelling);
    }
  }

  private void writeOnly(String word, TemporalField field, int width) {
    fields.refuseToRead(word);
    fields.number(field, width);
  }

  /** Such as 2nd. */
  private void ordinal(String spelling, boolean padded, String suffix) {
    ChronoField field =
        switch (spelling.toUpperCase(Locale.ROOT)) {
          case "DD" -> ChronoField.DAY_OF_MONTH;
          case "DDD" -> ChronoField.DAY_OF_YEAR;
          case "MM" -> MONTH_OF_YEAR;
          default -> throw unsupported(spelling + suffix);
        };
    if (reading) {
      builder.appendValue(field).appendPattern("['st']['nd']['rd']['th']");
      return;
    }
    int width = padded ? spelling.length() : 1;
    fields.names(
        field, value -> Strings.padStart("" + value, width, '0') + inCaseOf(suffix, ending(value)));
  }

  private static String ending(long number) {
    return switch (number % 100 / 10 == 1 ? 0 : (int) (number % 10)) {
      case 1 -> "ST";
      case 2 -> "ND";
      case 3 -> "RD";
      default -> "TH";
    };
  }

  private void name(String word, String spelling, boolean padded) {
    boolean isMonth = word.startsWith("M");
    boolean isShort = word.equals("MON") || word.equals("DY");
    fields.names(
        isMonth ? MONTH_OF_YEAR : DAY_OF_WEEK,
        value -> {
          String name = isMonth ? Month.of((int) value).name() : DayOfWeek.of((int) value).name();
          return inCaseOf(
              spelling, isShort ? name.substring(0, 3) : Strings.padEnd(name, padded ? 9 : 0, ' '));
        });
  }

  /** A word in capitals takes its case from the first two letters of its field's spelling. */
  private static String inCaseOf(String spelling, String word) {
    int capitals =
        Character.isLowerCase(spelling.charAt(0))
            ? 0
            : Character.isLowerCase(spelling.charAt(1)) ? 1 : word.length();
    return word.substring(0, capitals) + word.substring(capitals).toLowerCase(Locale.ROOT);
  }

  private static IllegalArgumentException unsupported(String field) {
    return new IllegalArgumentException(
        field + " is not supported; put plain text in double quotes");
  }
}
