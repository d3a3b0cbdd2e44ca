package io.halite.engine.expr.value;

import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.Interval;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.LongUnaryOperator;

/**
 * Evenly spaced integers or timestamps.
 *
 * @param step a Long, or an Interval that follows the zone's calendar
 */
public record Progression(
    DataType type, long start, long stop, boolean withStop, Object step, ZoneId zone)
    implements Serializable {
  public Progression {
    if (step.equals(0L) || step.equals(Interval.ZERO)) {
      throw ErrorCode.INVALID_ARGUMENT.error("the step of a series cannot be zero");
    }
    if (step instanceof Interval parts
        && (parts.months() < 0 || parts.days() < 0 || parts.micros() < 0)
        && (parts.months() > 0 || parts.days() > 0 || parts.micros() > 0)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the parts of the step of a series must have one sign");
    }
  }

  private double stride() {
    return ((Number) (step instanceof Interval interval ? interval.length() : step)).doubleValue();
  }

  private LongUnaryOperator successor() {
    if (step instanceof Interval interval) {
      ZoneRules rules = zone.getRules();
      return type.equals(DataType.TIMESTAMP)
          ? time -> IntervalMath.addToTimestamp(time, interval)
          : time -> IntervalMath.addToInstant(time, interval, rules);
    }
    long stride = (Long) step;
    return value -> value + stride;
  }

  public long estimatedLength() {
    return (long) Math.max(1, ((double) stop - (double) start) / stride());
  }

  private boolean reaches(long value, boolean rises) {
    return value == stop ? withStop : (value < stop) == rises;
  }

  /** At most so many of its values. */
  public List<Long> first(int count) {
    List<Long> values = new ArrayList<>();
    for (Steps steps = new Steps(this); steps.hasNext() && values.size() < count; ) {
      values.add(steps.nextLong());
    }
    return values;
  }

  public PrimitiveIterator.OfLong values() {
    return new Steps(this);
  }

  private static final class Steps implements PrimitiveIterator.OfLong {
    private final Progression series;
    private final boolean rises;
    private final LongUnaryOperator successor;
    private long value;
    private boolean more;

    Steps(Progression series) {
      this.series = series;
      rises = series.stride() > 0;
      successor = series.successor();
      value = series.start;
      more = series.reaches(value, rises);
    }

    @Override
    public boolean hasNext() {
      return more;
    }

    @Override
    public long nextLong() {
      long current = value;
      value = successor.applyAsLong(current);
      boolean wrapped = rises ? value <= current : value >= current;
      more = !wrapped && series.reaches(value, rises);
      return current;
    }
  }
}
