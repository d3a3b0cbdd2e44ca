package io.halite.engine.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bounds;
import io.halite.type.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some values of one type, as ascending ranges that do not overlap, and perhaps NULL. */
public final class ValueSet implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Range[] NO_RANGES = {};

  public static final ValueSet NONE = new ValueSet(NO_RANGES, false);
  public static final ValueSet NULL = new ValueSet(NO_RANGES, true);
  public static final ValueSet NOT_NULL = range(null, false, null, false);
  public static final ValueSet ALL = new ValueSet(NOT_NULL.ranges, true);

  /** Looking for each of this many texts takes less time than making a string of every row. */
  private static final int FEW_POINTS = 16;

  /** The values between two ends. An absent end is unbounded. */
  public record Range(
      @Nullable Object low, boolean includesLow, @Nullable Object high, boolean includesHigh)
      implements Serializable {
    @SuppressWarnings("ReferenceEquality") // Usually one object, which spares comparing text.
    public boolean isPoint() {
      return low != null
          && includesLow
          && includesHigh
          && (low == high || Values.compare(low, high) == 0);
    }

    // Queries look these up, and a record's own methods are slow until they are compiled.
    @Override
    public boolean equals(Object other) {
      return other instanceof Range range
          && includesLow == range.includesLow
          && includesHigh == range.includesHigh
          && Objects.equals(low, range.low)
          && Objects.equals(high, range.high);
    }

    @Override
    public int hashCode() {
      // With 31, the low bits would be the same for all single values.
      return 30 * Objects.hashCode(low) + Objects.hashCode(high);
    }

    /** Whether all of this range is below all of the other. */
    boolean precedes(Range other) {
      return isBelow(high, other.low, includesHigh && other.includesLow);
    }

    boolean startsBefore(Range other) {
      if (low == null || other.low == null) {
        return other.low != null;
      }
      int order = Values.compare(low, other.low);
      return order < 0 || (order == 0 && includesLow && !other.includesLow);
    }

    boolean endsBefore(Range other) {
      int order = Values.compare(high, other.high);
      return order < 0 || (order == 0 && !includesHigh && other.includesHigh);
    }
  }

  // Every query makes and reads several sets, and a list is slow until it is compiled.
  private final Range[] ranges;
  private final boolean hasNull;

  private ValueSet(Range[] ranges, boolean hasNull) {
    this.ranges = ranges;
    this.hasNull = hasNull;
  }

  private static ValueSet first(int count, Range[] ranges, boolean hasNull) {
    return new ValueSet(count == ranges.length ? ranges : Arrays.copyOf(ranges, count), hasNull);
  }

  public int rangeCount() {
    return ranges.length;
  }

  public Range rangeAt(int index) {
    return ranges[index];
  }

  public boolean hasNull() {
    return hasNull;
  }

  public static ValueSet range(
      @Nullable Object low, boolean includesLow, @Nullable Object high, boolean includesHigh) {
    Range range = new Range(low, includesLow && low != null, high, includesHigh && high != null);
    return new ValueSet(range.precedes(range) ? NO_RANGES : new Range[] {range}, false);
  }

  /** Just these values, of which none is null. */
  public static ValueSet of(Collection<?> values) {
    return ofArray(values.toArray());
  }

  /** The same. It sorts the array. */
  static ValueSet ofArray(Object[] values) {
    if (values.length > 1) {
      Arrays.sort(values, Values::compare);
    }
    Range[] points = new Range[values.length];
    int count = 0;
    for (int i = 0; i < values.length; i++) {
      if (i == 0 || Values.compare(values[i - 1], values[i]) != 0) {
        points[count++] = new Range(values[i], true, values[i], true);
      }
    }
    return first(count, points, false);
  }

  /** Every value that the bounds allow. */
  public static ValueSet within(Bounds bounds) {
    ValueSet values = bounds.mayHaveValue() ? range(bounds.min(), true, bounds.max(), true) : NONE;
    return values.withNull(bounds.mayHaveNull());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ValueSet set
        && hasNull == set.hasNull
        && Arrays.equals(ranges, set.ranges);
  }

  @Override
  public int hashCode() {
    return 2 * Arrays.hashCode(ranges) + (hasNull ? 1 : 0);
  }

  @Override
  public String toString() {
    return Arrays.toString(ranges) + (hasNull ? " or NULL" : "");
  }

  public ValueSet withNull(boolean included) {
    return new ValueSet(ranges, included);
  }

  public boolean isEmpty() {
    return ranges.length == 0 && !hasNull;
  }

  /** Whether it lists single values, and no longer range. */
  public boolean isPoints() {
    for (Range range : ranges) {
      if (!range.isPoint()) {
        return false;
      }
    }
    return true;
  }

  public boolean contains(@Nullable Object value) {
    return value == null ? hasNull : overlaps(value, value);
  }

  /** Whether some row is in this set. It makes no strings that the vector would keep. */
  public boolean containsAny(Vector rows) {
    TextVector texts = rows instanceof TextVector utf8 ? utf8 : null;
    if (texts != null && !hasNull && ranges.length <= FEW_POINTS && isPoints()) {
      return Arrays.stream(ranges)
          .anyMatch(point -> has(texts, (String) requireNonNull(point.low)));
    }
    for (int row = 0; row < rows.size(); row++) {
      if (contains(rows.isNull(row) ? null : texts == null ? rows.get(row) : texts.decode(row))) {
        return true;
      }
    }
    return false;
  }

  private static boolean has(TextVector texts, String text) {
    byte[] wanted = text.getBytes(UTF_8);
    for (int row = 0; row < texts.size(); row++) {
      if (texts.hasBytes(row, wanted) && !texts.isNull(row) && texts.decode(row).equals(text)) {
        return true;
      }
    }
    return false;
  }

  /** Whether some row within the bounds may be in this set. */
  public boolean overlaps(Bounds bounds) {
    return (hasNull && bounds.mayHaveNull())
        || (bounds.mayHaveValue() && overlaps(bounds.min(), bounds.max()));
  }

  /** Whether it has a value from one end to the other. An absent end is unbounded. */
  private boolean overlaps(@Nullable Object min, @Nullable Object max) {
    int low = 0;
    int high = ranges.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      Range range = ranges[middle];
      if (isBelow(range.high, min, range.includesHigh)) {
        low = middle + 1;
      } else if (isBelow(max, range.low, range.includesLow)) {
        high = middle;
      } else {
        return true;
      }
    }
    return false;
  }

  /** Whether what ends at one value is below what starts at another. */
  private static boolean isBelow(
      @Nullable Object high, @Nullable Object low, boolean includesBoth) {
    return high != null && low != null && Values.compare(high, low) < (includesBoth ? 0 : 1);
  }

  public boolean containsAll(ValueSet other) {
    return other.intersect(complement()).isEmpty();
  }

  public ValueSet intersect(ValueSet other) {
    Range[] shared = new Range[Math.max(0, ranges.length + other.ranges.length - 1)];
    int count = 0;
    int i = 0;
    int j = 0;
    while (i < ranges.length && j < other.ranges.length) {
      Range a = ranges[i];
      Range b = other.ranges[j];
      boolean firstEnds = a.endsBefore(b);
      if (!a.precedes(b) && !b.precedes(a)) {
        Range start = a.startsBefore(b) ? b : a;
        Range end = firstEnds ? a : b;
        shared[count++] = new Range(start.low, start.includesLow, end.high, end.includesHigh);
      }
      if (firstEnds) {
        i++;
      } else {
        j++;
      }
    }
    return first(count, shared, hasNull && other.hasNull);
  }

  public ValueSet union(ValueSet other) {
    return complement().intersect(other.complement()).complement();
  }

  /** Everything else, NULL included if this set lacks it. */
  public ValueSet complement() {
    List<Range> gaps = new ArrayList<>();
    Object low = null;
    boolean includesLow = false;
    for (Range range : ranges) {
      if (range.low != null) {
        Collections.addAll(gaps, range(low, includesLow, range.low, !range.includesLow).ranges);
      }
      if (range.high == null) {
        return new ValueSet(gaps.toArray(NO_RANGES), !hasNull);
      }
      low = range.high;
      includesLow = !range.includesHigh;
    }
    gaps.add(new Range(low, includesLow, null, false));
    return new ValueSet(gaps.toArray(NO_RANGES), !hasNull);
  }
}
