package io.halite.segment;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/** How much of the partition time one new segment covers. */
public enum Granularity {
  DAY(ChronoUnit.DAYS),
  MONTH(ChronoUnit.MONTHS),
  YEAR(ChronoUnit.YEARS);

  private final ChronoUnit unit;

  Granularity(ChronoUnit unit) {
    this.unit = unit;
  }

  /** The day, month or year around a time, given in microseconds on the model's clock. */
  public SegmentRange rangeOf(long micros) {
    LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(micros, SegmentRange.MICROS_PER_DAY));
    LocalDate first =
        switch (this) {
          case DAY -> day;
          case MONTH -> day.withDayOfMonth(1);
          case YEAR -> day.withDayOfYear(1);
        };
    return SegmentRange.ofDays(first, first.plus(1, unit));
  }
}
