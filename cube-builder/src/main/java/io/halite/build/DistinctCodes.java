package io.halite.build;

import io.halite.engine.aggregate.Grouping;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Exprs;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.SpillingSort;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.List;

/** A set of keys' codes that spills. It is read once, after the last has been added. */
final class DistinctCodes {
  private static final List<DataType> TYPES = List.of(DataType.BIGINT);

  private final Execution execution;
  private final Grouping grouping;
  private final BatchSink sink;

  DistinctCodes(Execution execution) {
    this.execution = execution;
    grouping = new Grouping(List.of(Exprs.column(0, DataType.BIGINT)), List.of(), execution);
    sink = grouping.newSink();
  }

  static Batch batch(long[] codes) {
    return new Batch(new Vector[] {new LongVector(codes, null, codes.length)}, codes.length);
  }

  /** Takes rows of one code each. */
  void add(Batch codes) {
    for (int from = 0; from < codes.size(); from += execution.batchSize()) {
      sink.add(codes.slice(from, Math.min(codes.size(), from + execution.batchSize())));
    }
  }

  Rows inAnyOrder() {
    return grouping.finish(false);
  }

  Rows ascending() {
    try (Rows codes = inAnyOrder()) {
      return SpillingSort.sort(
          TYPES, codes, List.of(SortKey.ascending(0)), Long.MAX_VALUE, execution);
    }
  }
}
