package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Rows that a statement has stored, for a later plan of the same statement to scan. */
public record RowsSource(List<DataType> types, Rows rows) implements Source {
  /** The plan that yields all of it. */
  public Plan.Scan scan() {
    return new Plan.Scan(this, IntStream.range(0, types.size()).boxed().toList(), List.of());
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    Pipeline pipeline = Pipeline.of(rows);
    return IntStream.range(0, pipeline.splitCount())
        .<Split>mapToObj(number -> new Part(pipeline, number))
        .toList();
  }

  private record Part(Pipeline pipeline, int number) implements Split {
    @Override
    public long estimatedRows() {
      return pipeline.estimatedRows() / pipeline.splitCount();
    }

    @Override
    public Cursor<Batch> open() {
      return pipeline.readers().get().open(number);
    }
  }
}
