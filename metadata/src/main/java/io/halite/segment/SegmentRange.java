package io.halite.segment;

import com.google.common.math.LongMath;
import io.halite.type.Values;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a segment stands for. Times are microseconds since 1970 on the model's clock.
 *
 * @param start inclusive
 * @param end exclusive, except that Long.MAX_VALUE means no end
 * @param values of the model's second partition level, as text; none for all rows of those times
 */
public record SegmentRange(Kind kind, long start, long end, List<@Nullable String> values)
    implements Comparable<SegmentRange>, Serializable {

  /** Every row of a model that has no partition column. */
  public static final SegmentRange ALL = new SegmentRange(Kind.ALL, Long.MIN_VALUE, Long.MAX_VALUE);

  /** The rows whose partition value is NULL or is no date. */
  public static final SegmentRange NULLS = new SegmentRange(Kind.NULLS, 0, 0);

  static final long MICROS_PER_DAY = 86_400_000_000L;

  private static final Comparator<SegmentRange> ORDER =
      Comparator.comparing(SegmentRange::values, SegmentRange::compareValues)
          .thenComparing(SegmentRange::kind)
          .thenComparingLong(SegmentRange::start)
          .thenComparingLong(SegmentRange::end);

  /** In the order that segments are listed. */
  public enum Kind {
    ALL,
    TIME,
    NULLS
  }

  public SegmentRange {
    values = values.isEmpty() ? List.of() : Collections.unmodifiableList(new ArrayList<>(values));
  }

  public SegmentRange(Kind kind, long start, long end) {
    this(kind, start, end, List.of());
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

  public SegmentRange withValues(List<@Nullable String> replacement) {
    return replacement.equals(values) ? this : new SegmentRange(kind, start, end, replacement);
  }

  /** The same times, whatever the values. */
  public SegmentRange period() {
    return withValues(List.of());
  }

  /** What is left of a range of time without the times of some others, in order. */
  public List<SegmentRange> minus(Collection<SegmentRange> others) {
    List<SegmentRange> left = List.of(this);
    for (SegmentRange other : others.stream().map(SegmentRange::period).distinct().toList()) {
      left = left.stream().flatMap(part -> part.minus(other).stream()).toList();
    }
    return left;
  }

  private List<SegmentRange> minus(SegmentRange other) {
    if (!overlaps(other)) {
      return List.of(this);
    }
    List<SegmentRange> left = new ArrayList<>();
    if (start < other.start) {
      left.add(new SegmentRange(kind, start, other.start, values));
    }
    if (other.end < end) {
      left.add(new SegmentRange(kind, other.end, end, values));
    }
    return left;
  }

  /** The one of a model's segments' ranges that encloses this: for choice, one with its values. */
  public @Nullable SegmentRange enclosingIn(NavigableSet<SegmentRange> ranges) {
    SegmentRange floor = ranges.floor(new SegmentRange(kind, start, Long.MAX_VALUE, values));
    if (floor != null && floor.encloses(this)) {
      return floor;
    }
    return values.isEmpty() ? null : period().enclosingIn(ranges);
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
    return (kind == Kind.ALL || (kind == other.kind && start <= other.start && other.end <= end))
        && (values.isEmpty() || values.equals(other.values));
  }

  /** Whether a row could be in both. */
  public boolean overlaps(SegmentRange other) {
    return encloses(other)
        || other.encloses(this)
        || (kind == other.kind
            && start < other.end
            && other.start < end
            && (values.isEmpty() || other.values.isEmpty() || values.equals(other.values)));
  }

  @Override
  public int compareTo(SegmentRange other) {
    return ORDER.compare(this, other);
  }

  /** For people. That of a {@link #period} is safe as the name of a folder. */
  @Override
  public String toString() {
    String times =
        switch (kind) {
          case ALL -> "all";
          case NULLS -> "null";
          case TIME -> (start == Long.MIN_VALUE ? "" : day(start)) + "_" + day(end);
        };
    return values.isEmpty() ? times : times + " " + values;
  }

  private static int compareValues(List<@Nullable String> left, List<@Nullable String> right) {
    int order = Integer.compare(left.size(), right.size());
    for (int i = 0; order == 0 && i < left.size(); i++) {
      order = Values.compare(left.get(i), right.get(i));
    }
    return order;
  }

  private static LocalDate day(long micros) {
    return LocalDate.ofEpochDay(Math.floorDiv(micros, MICROS_PER_DAY));
  }
}
