package io.halite.segment;

import com.google.common.math.LongMath;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;

/**
 * The rows that a segment stands for. Times are microseconds since 1970 on the model's clock.
 *
 * @param start inclusive
 * @param end exclusive, except that Long.MAX_VALUE means no end
 */
public record SegmentRange(Kind kind, long start, long end)
    implements Comparable<SegmentRange>, Serializable {

  /** Every row of a model that has no partition column. */
  public static final SegmentRange ALL = new SegmentRange(Kind.ALL, Long.MIN_VALUE, Long.MAX_VALUE);

  /** The rows whose partition value is NULL or is no date. */
  public static final SegmentRange NULLS = new SegmentRange(Kind.NULLS, 0, 0);

  static final long MICROS_PER_DAY = 86_400_000_000L;

  private static final Comparator<SegmentRange> ORDER =
      Comparator.comparing(SegmentRange::kind)
          .thenComparingLong(SegmentRange::start)
          .thenComparingLong(SegmentRange::end);

  /** In the order that segments are listed. */
  public enum Kind {
    ALL,
    TIME,
    NULLS
  }

  public static SegmentRange of(long start, long end) {
    return new SegmentRange(Kind.TIME, start, end);
  }

  public static SegmentRange ofDays(LocalDate start, LocalDate end) {
    return of(
        LongMath.saturatedMultiply(start.toEpochDay(), MICROS_PER_DAY),
        LongMath.saturatedMultiply(end.toEpochDay(), MICROS_PER_DAY));
  }

  /** Names one or more segments, given in order, for a message. */
  public static String describe(List<SegmentRange> ranges) {
    return ranges.size() == 1
        ? "segment " + ranges.get(0)
        : ranges.size()
            + " segments from "
            + ranges.get(0)
            + " to "
            + ranges.get(ranges.size() - 1);
  }

  /** Of a range of time. */
  public LocalDate firstDay() {
    return day(start);
  }

  /** The day after the last. */
  public LocalDate endDay() {
    return day(end);
  }

  public boolean contains(long micros) {
    return start <= micros && (micros < end || end == Long.MAX_VALUE);
  }

  /** Whether every row of the other range is in this one. */
  public boolean encloses(SegmentRange other) {
    return kind == Kind.ALL || (kind == other.kind && start <= other.start && other.end <= end);
  }

  /** Whether a row could be in both. */
  public boolean overlaps(SegmentRange other) {
    return encloses(other)
        || other.encloses(this)
        || (kind == other.kind && start < other.end && other.start < end);
  }

  @Override
  public int compareTo(SegmentRange other) {
    return ORDER.compare(this, other);
  }

  /** For people, and safe as the name of a folder. */
  @Override
  public String toString() {
    return switch (kind) {
      case ALL -> "all";
      case NULLS -> "null";
      case TIME -> day(start) + "_" + day(end);
    };
  }

  private static LocalDate day(long micros) {
    return LocalDate.ofEpochDay(Math.floorDiv(micros, MICROS_PER_DAY));
  }
}
