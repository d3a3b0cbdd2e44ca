package io.halite.engine.expr.value;

import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The parts that EXTRACT takes from a timestamp. */
public enum TimeField {
  /** Within the minute. */
  MICROSECOND(TimeUnit.MICROSECOND),
  /** Within the minute. */
  MILLISECOND(TimeUnit.MILLISECOND),
  SECOND(TimeUnit.SECOND),
  MINUTE(TimeUnit.MINUTE),
  HOUR(TimeUnit.HOUR),
  DAY(TimeUnit.DAY),
  /** From 0 on Sunday. */
  DOW(TimeUnit.DAY),
  /** From 1 on Monday. */
  ISODOW(TimeUnit.DAY),
  DOY(TimeUnit.DAY),
  WEEK(TimeUnit.WEEK),
  YEARWEEK(TimeUnit.WEEK),
  ISOYEAR(TimeUnit.WEEK),
  MONTH(TimeUnit.MONTH),
  QUARTER(TimeUnit.QUARTER),
  YEAR(TimeUnit.YEAR),
  DECADE(TimeUnit.YEAR),
  CENTURY(TimeUnit.YEAR),
  MILLENNIUM(TimeUnit.YEAR),
  ERA(TimeUnit.YEAR);

  private final TimeUnit grain;

  TimeField(TimeUnit grain) {
    this.grain = grain;
  }

  /** The field of a name, plural or abbreviation in any case. */
  public static @Nullable TimeField find(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return switch (lower) {
      case "dow", "dayofweek", "weekday" -> DOW;
      case "doy", "dayofyear" -> DOY;
      case "isodow", "isoyear", "yearweek", "era" -> valueOf(lower.toUpperCase(Locale.ROOT));
      default -> {
        TimeUnit unit = TimeUnit.find(lower);
        yield unit == null ? null : valueOf(unit.name());
      }
    };
  }

  /** The canonical name, which calls hold as a literal. */
  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A unit to which a timestamp can be truncated without changing this field. */
  public TimeUnit grain() {
    return grain;
  }

  public long of(long timestamp) {
    return switch (this) {
      case MICROSECOND, MILLISECOND, SECOND ->
          Math.floorMod(timestamp, Times.MINUTE) / grain.micros();
      case MINUTE -> Math.floorMod(timestamp, Times.HOUR) / Times.MINUTE;
      case HOUR -> Times.timeOfDay(timestamp) / Times.HOUR;
      case DAY -> date(timestamp).getDayOfMonth();
      case DOW -> Math.floorMod(Times.day(timestamp) + 4, 7);
      case ISODOW -> Math.floorMod(Times.day(timestamp) + 3, 7) + 1L;
      case DOY -> date(timestamp).getDayOfYear();
      case WEEK -> date(timestamp).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case YEARWEEK -> {
        long year = ISOYEAR.of(timestamp);
        yield year * 100 + (year > 0 ? 1 : -1) * WEEK.of(timestamp);
      }
      case ISOYEAR -> date(timestamp).get(IsoFields.WEEK_BASED_YEAR);
      case MONTH -> date(timestamp).getMonthValue();
      case QUARTER -> (MONTH.of(timestamp) + 2) / 3;
      case YEAR -> date(timestamp).getYear();
      case DECADE -> YEAR.of(timestamp) / 10;
      case CENTURY -> ordinal(YEAR.of(timestamp), 100);
      case MILLENNIUM -> ordinal(YEAR.of(timestamp), 1000);
      case ERA -> YEAR.of(timestamp) > 0 ? 1 : 0;
    };
  }

  private static LocalDate date(long timestamp) {
    return LocalDate.ofEpochDay(Times.day(timestamp));
  }

  /** There is no century 0. */
  private static long ordinal(long year, int length) {
    return year > 0 ? (year - 1) / length + 1 : year / length - 1;
  }
}
