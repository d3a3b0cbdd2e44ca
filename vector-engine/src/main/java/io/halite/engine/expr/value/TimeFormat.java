package io.halite.engine.expr.value;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;
import static java.time.temporal.ChronoField.YEAR_OF_ERA;

import com.google.common.base.CharMatcher;
import io.halite.error.ErrorCode;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pattern by which timestamps are written and read, with English names. */
public final class TimeFormat {
  /** The languages of patterns. */
  public enum Dialect {
    /** {@code %Y-%m-%d}, as in C and DuckDB. */
    STRFTIME("(?:[^%]|%[^zZ])*+%[zZ]"),
    /** {@code yyyy-MM-dd}, as in Java and Spark. */
    JAVA("(?:'[^']*'|[^'zZxXOVv])*+[zZxXOVv]"),
    /** {@code YYYY-MM-DD}, as in PostgreSQL. */
    POSTGRES("(?i)(?:\"[^\"]*\"|(?!TZ|OF).)*+(?:TZ|OF)");

    /** Fields that mean nothing to PostgreSQL, or that nobody would write so there. */
    private static final Pattern ONLY_JAVA =
        Pattern.compile("[Hh]:?mm|mm:?ss|MMM|EEE|SSS|'T'|\\bM\\b");

    /** What would pass for one of those, as the MMM of FMMM would. */
    private static final Pattern POSTGRES_LOOKALIKE =
        Pattern.compile("\"(?:\\\\.|[^\"])*+\"|FM|[AP]\\.M\\.");

    private final Pattern upToZone;

    Dialect(String upToZone) {
      this.upToZone = Pattern.compile(upToZone, Pattern.DOTALL);
    }

    /** For the functions whose names PostgreSQL and Spark share. */
    public static Dialect guess(String pattern) {
      String telling = POSTGRES_LOOKALIKE.matcher(pattern).replaceAll(" ");
      return ONLY_JAVA.matcher(telling).find() ? JAVA : POSTGRES;
    }

    public boolean hasZone(String pattern) {
      return upToZone.matcher(pattern).lookingAt();
    }
  }

  private static final int LONGEST_DATE = 64;

  private final DateTimeFormatter formatter;
  private final @Nullable DigitLayout digits;
  private final Dialect dialect;

  /** Such a part is left out, with no error, where its fields are missing. */
  private final boolean hasOptionalPart;

  private TimeFormat(DateTimeFormatter formatter, String pattern, Dialect dialect) {
    this.formatter = formatter;
    this.dialect = dialect;
    digits = DigitLayout.of(pattern, dialect);
    hasOptionalPart = dialect == Dialect.JAVA && pattern.contains("[");
  }

  public static TimeFormat forWriting(String pattern, Dialect dialect) {
    return of(pattern, dialect, false);
  }

  public static TimeFormat forReading(String pattern, Dialect dialect) {
    return of(pattern, dialect, true);
  }

  private static TimeFormat of(String pattern, Dialect dialect, boolean reading) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    String used = reading ? spaced(pattern, dialect) : pattern;
    try {
      TimePatterns.append(builder, used, dialect, reading);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "invalid time format '" + pattern + "': " + e.getMessage(), e);
    }
    return new TimeFormat(builder.toFormatter(Locale.ENGLISH), used, dialect);
  }

  /** Only Java's patterns are read space for space. */
  private static String spaced(String text, Dialect dialect) {
    return dialect == Dialect.JAVA ? text : CharMatcher.whitespace().trimAndCollapseFrom(text, ' ');
  }

  public String format(long instant, ZoneId zone) {
    String text = digits == null ? null : digits.write(Times.toLocal(instant, zone));
    return text != null ? text : formatter.format(Times.toInstant(instant).atZone(zone));
  }

  /** Writes days, or is null if the pattern shows more than a date, or is unusually long. */
  public @Nullable LongFunction<String> dayWriter() {
    LongFunction<String> writer = day -> formatter.format(LocalDate.ofEpochDay(day));
    try {
      return !hasOptionalPart && writer.apply(0).length() <= LONGEST_DATE ? writer : null;
    } catch (DateTimeException needsClockOrZone) {
      return null;
    }
  }

  /** The timestamp, in UTC if the text has a zone, or null if the text does not fit. */
  public @Nullable Long parse(String written) {
    Long plain = digits == null ? null : digits.read(written, defaultYear());
    if (plain != null) {
      return plain;
    }
    String text = spaced(written, dialect);
    ParsePosition position = new ParsePosition(0);
    try {
      TemporalAccessor fields = formatter.parseUnresolved(text, position);
      return fields == null || position.getIndex() < text.length() ? null : resolve(fields);
    } catch (DateTimeException outOfRange) {
      return null;
    }
  }

  private @Nullable Long resolve(TemporalAccessor fields) {
    long year = get(fields, YEAR, get(fields, YEAR_OF_ERA, defaultYear()));
    Long day =
        TimeParser.epochDay(year, get(fields, MONTH_OF_YEAR, 1), get(fields, DAY_OF_MONTH, 1));
    if (day == null) {
      return null;
    }
    if (fields.isSupported(DAY_OF_YEAR)) {
      day = Year.of((int) year).atDay((int) get(fields, DAY_OF_YEAR, 1)).toEpochDay();
    }
    long local =
        day * Times.DAY
            + hour(fields) * Times.HOUR
            + get(fields, MINUTE_OF_HOUR, 0) * Times.MINUTE
            + get(fields, SECOND_OF_MINUTE, 0) * Times.SECOND
            + get(fields, NANO_OF_SECOND, 0) / 1000;
    ZoneId zone = fields.query(TemporalQueries.zoneId());
    return zone == null
        ? local - get(fields, OFFSET_SECONDS, 0) * Times.SECOND
        : Times.fromLocal(local, zone);
  }

  private int defaultYear() {
    return dialect == Dialect.STRFTIME ? 1900 : 1970;
  }

  /** With no AM or PM, 12 o'clock is noon in DuckDB and midnight in the others. */
  private long hour(TemporalAccessor fields) {
    long onDial = get(fields, CLOCK_HOUR_OF_AMPM, 0);
    long hour = get(fields, HOUR_OF_DAY, dialect == Dialect.STRFTIME ? onDial : onDial % 12);
    return fields.isSupported(AMPM_OF_DAY) && hour <= 12
        ? hour % 12 + 12 * get(fields, AMPM_OF_DAY, 0)
        : hour;
  }

  private static long get(TemporalAccessor fields, ChronoField field, long absent) {
    return fields.isSupported(field) ? field.checkValidValue(fields.getLong(field)) : absent;
  }
}
