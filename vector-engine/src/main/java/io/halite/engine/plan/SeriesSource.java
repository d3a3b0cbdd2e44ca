package io.halite.engine.plan;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Evenly spaced integers or timestamps, made as they are read. */
public record SeriesSource(
    DataType type, long start, long stop, boolean withStop, long step, boolean stepsInMonths)
    implements Source {
  private static final double MONTH = 30.0 * Times.DAY;

  public SeriesSource {
    if (step == 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("the step of a series cannot be zero");
    }
  }

  @Override
  public List<DataType> types() {
    return List.of(type);
  }

  public long estimatedRows() {
    return (long)
        Math.max(1, ((double) stop - (double) start) / (double) step / (stepsInMonths ? MONTH : 1));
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

  private boolean reaches(long value) {
    return value == stop ? withStop : (value < stop) == (step > 0);
  }

  private Cursor<Batch> values(Execution execution) {
    return new Cursor<>() {
      private long value = start;
      private boolean more = reaches(start);

      @Override
      public @Nullable Batch next() {
        if (!more) {
          return null;
        }
        execution.checkCancelled();
        long[] values = new long[execution.batchSize()];
        int size = 0;
        while (more && size < values.length) {
          values[size++] = value;
          long next = stepsInMonths ? Times.addMonths(value, step) : value + step;
          boolean wrapped = (next < value) == (step > 0);
          more = !wrapped && reaches(next);
          value = next;
        }
        return new Batch(new Vector[] {new LongVector(values, null, size)}, size);
      }
    };
  }
}
