package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Two columns that both hold the row's number. It records how it is read. */
final class CountingSource implements Source {
  private static final long serialVersionUID = 1;

  final AtomicInteger opened = new AtomicInteger();
  final AtomicInteger closed = new AtomicInteger();
  final AtomicInteger chunks = new AtomicInteger();
  final AtomicInteger secondColumnValues = new AtomicInteger();
  Map<Integer, ValueSet> constraints = Map.of();
  int failingSplit = -1;
  int enforcingSplit = -1;

  private final int splitCount;
  private final int rowsPerSplit;

  CountingSource(int splitCount, int rowsPerSplit) {
    this.splitCount = splitCount;
    this.rowsPerSplit = rowsPerSplit;
  }

  Plan scan() {
    return new Plan.Scan(this, List.of(0, 1), List.of());
  }

  @Override
  public List<DataType> types() {
    return List.of(DataType.BIGINT, DataType.BIGINT);
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> wanted, Execution execution) {
    constraints = wanted;
    return IntStream.range(0, splitCount)
        .<Split>mapToObj(i -> new Part(i, execution.batchSize()))
        .toList();
  }

  /** Its own cursor, and that cursor's chunk. */
  private final class Part implements Split, Cursor<Chunk>, Chunk {
    private final int number;
    private final int batchSize;
    private int from;
    private int to;

    Part(int number, int batchSize) {
      this.number = number;
      this.batchSize = batchSize;
    }

    @Override
    public long estimatedRows() {
      return rowsPerSplit;
    }

    @Override
    public boolean enforces(int column) {
      return number == enforcingSplit;
    }

    @Override
    public Cursor<Chunk> open() {
      opened.incrementAndGet();
      return this;
    }

    @Override
    public Chunk next() {
      if (number == failingSplit) {
        throw ErrorCode.IO_ERROR.error("unreadable");
      }
      chunks.incrementAndGet();
      from = to;
      to = Math.min(rowsPerSplit, from + batchSize);
      return from < to ? this : null;
    }

    @Override
    public int size() {
      return to - from;
    }

    @Override
    public Vector read(int column, Selection rows) {
      secondColumnValues.addAndGet(column * rows.count());
      long[] values = new long[rows.count()];
      Arrays.setAll(values, i -> (long) number * rowsPerSplit + from + rows.row(i));
      return new LongVector(values, null, values.length);
    }

    @Override
    public void close() {
      closed.incrementAndGet();
    }
  }
}
