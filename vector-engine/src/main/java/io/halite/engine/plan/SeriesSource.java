package io.halite.engine.plan;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.expr.value.Progression;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;

/** The values of a progression, made as they are read. */
public record SeriesSource(Progression series) implements Source {
  @Override
  public List<DataType> types() {
    return List.of(series.type());
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    return List.of(
        new Split() {
          @Override
          public long estimatedRows() {
            return series.estimatedLength();
          }

          @Override
          public Cursor<Batch> open() {
            return values(execution);
          }
        });
  }

  private Cursor<Batch> values(Execution execution) {
    PrimitiveIterator.OfLong steps = series.values();
    return new Cursor<>() {
      @Override
      public @Nullable Batch next() {
        if (!steps.hasNext()) {
          return null;
        }
        execution.checkCancelled();
        long[] values = new long[execution.batchSize()];
        int size = 0;
        while (steps.hasNext() && size < values.length) {
          values[size++] = steps.nextLong();
        }
        return new Batch(new Vector[] {new LongVector(values, null, size)}, size);
      }
    };
  }
}
