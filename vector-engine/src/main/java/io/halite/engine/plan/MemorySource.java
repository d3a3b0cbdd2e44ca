package io.halite.engine.plan;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Batches in memory, of any size. They do not count as rows scanned. */
public record MemorySource(List<DataType> types, List<Batch> batches) implements Source {
  private static final int BATCHES_PER_SPLIT = 8;

  /** A source of rows of boxed values. */
  public static MemorySource ofRows(List<DataType> types, List<? extends List<?>> rows) {
    Vector[] columns = new Vector[types.size()];
    for (int column = 0; column < columns.length; column++) {
      VectorBuilder values = new VectorBuilder(types.get(column), rows.size());
      for (List<?> row : rows) {
        values.add(row.get(column));
      }
      columns[column] = values.build();
    }
    return new MemorySource(types, List.of(new Batch(columns, rows.size())));
  }

  /** The plan that yields all of it. */
  public Plan.Scan scan() {
    return new Plan.Scan(this, IntStream.range(0, types.size()).boxed().toList(), List.of());
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    return splits(batches, execution.batchSize());
  }

  /** Splits that yield the rows in order, in batches of at most this size. */
  public static List<Split> splits(List<Batch> batches, int batchSize) {
    List<Split> splits = new ArrayList<>();
    List<Slice> slices = new ArrayList<>();
    long rows = 0;
    for (Batch batch : batches) {
      int from = 0;
      while (from < batch.size()) {
        int length = Math.min(batchSize, batch.size() - from);
        slices.add(new Slice(batch, from, from + length));
        from += length;
        rows += length;
        if (slices.size() == BATCHES_PER_SPLIT) {
          splits.add(new Slices(slices, rows));
          slices = new ArrayList<>();
          rows = 0;
        }
      }
    }
    if (rows > 0) {
      splits.add(new Slices(slices, rows));
    }
    return splits;
  }

  private record Slice(Batch batch, int from, int to) {}

  private record Slices(List<Slice> slices, long estimatedRows) implements Split {
    @Override
    public Cursor<Batch> open() {
      return new Cursor<>() {
        private int position;

        @Override
        public @Nullable Batch next() {
          if (position == slices.size()) {
            return null;
          }
          Slice slice = slices.get(position++);
          return slice.batch.slice(slice.from, slice.to);
        }
      };
    }
  }
}
