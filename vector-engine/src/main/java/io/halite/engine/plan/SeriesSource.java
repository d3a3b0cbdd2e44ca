package io.halite.engine.plan;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.expr.value.IntervalMath;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.Interval;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Evenly spaced integers or timestamps, made as they are read.
 *
 * @param step a Long, or an Interval that follows the zone's calendar
 */
public record SeriesSource(
    DataType type, long start, long stop, boolean withStop, Object step, ZoneId zone)
    implements Source {
  public SeriesSource {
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

  @Override
  public List<DataType> types() {
    return List.of(type);
  }

  public long estimatedRows() {
    return (long) Math.max(1, ((double) stop - (double) start) / stride());
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    return List.of(
        new Split() {
          @Override
          public long estimatedRows() {
            return SeriesSource.this.estimatedRows();
          }

          @Override
          public Cursor<Batch> open() {
            return values(execution);
          }
        });
  }

  private boolean reaches(long value, boolean rises) {
    return value == stop ? withStop : (value < stop) == rises;
  }

  /** At most so many of its values. */
  public List<Long> first(int count) {
    List<Long> values = new ArrayList<>();
    for (Steps steps = new Steps(this); steps.more && values.size() < count; ) {
      values.add(steps.next());
    }
    return values;
  }

  private static final class Steps {
    private final SeriesSource series;
    private final boolean rises;
    private final LongUnaryOperator successor;
    private long value;
    boolean more;

    Steps(SeriesSource series) {
      this.series = series;
      rises = series.stride() > 0;
      successor = series.successor();
      value = series.start;
      more = series.reaches(value, rises);
    }

    long next() {
      long current = value;
      value = successor.applyAsLong(current);
      boolean wrapped = rises ? value <= current : value >= current;
      more = !wrapped && series.reaches(value, rises);
      return current;
    }
  }

  private Cursor<Batch> values(Execution execution) {
    Steps steps = new Steps(this);
    return new Cursor<>() {
      @Override
      public @Nullable Batch next() {
        if (!steps.more) {
          return null;
        }
        execution.checkCancelled();
        long[] values = new long[execution.batchSize()];
        int size = 0;
        while (steps.more && size < values.length) {
          values[size++] = steps.next();
        }
        return new Batch(new Vector[] {new LongVector(values, null, size)}, size);
      }
    };
  }
}
