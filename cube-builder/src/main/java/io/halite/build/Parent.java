package io.halite.build;

import io.halite.engine.aggregate.Grouping;
import io.halite.engine.aggregate.Groups;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Selection;
import io.halite.model.IndexEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An index's rows in one run: its dimensions, then its measures' states. */
final class Parent implements SpanningForest.Node, AutoCloseable {
  private final IndexEntity index;
  private final long rowCount;
  private final Supplier<Rows> loader;
  private @Nullable Rows rows;

  /** The rows are loaded when they are first wanted. */
  Parent(IndexEntity index, long rowCount, Supplier<Rows> loader) {
    this.index = index;
    this.rowCount = rowCount;
    this.loader = loader;
  }

  Parent(IndexEntity index, Rows rows) {
    this(index, rows.rowCount(), () -> rows);
    this.rows = rows;
  }

  @Override
  public IndexEntity index() {
    return index;
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  synchronized Rows rows() {
    if (rows == null) {
      rows = loader.get();
    }
    return rows;
  }

  @Override
  public synchronized void close() {
    if (rows != null) {
      rows.close();
    }
  }

  /** Makes an index's rows from those that threads add. */
  interface Maker {
    /** Takes one thread's rows. */
    BatchSink newSink();

    Parent finish();

    /** From rows that have the index's own columns. */
    static Maker merging(ResolvedModel model, IndexEntity index, Execution execution) {
      List<DataType> types = Lists.map(index.dimensions(), id -> model.dimension(id).type());
      return index.isTable()
          ? new FlatRows(index, types, Selection.range(0, types.size()), execution)
          : new Aggregation(
              index,
              Groups.merging(
                  types, Lists.map(index.measures(), id -> model.measure(id).function())),
              execution);
    }
  }

  /** Makes an aggregate index. */
  static final class Aggregation implements Maker {
    private final IndexEntity index;
    private final Grouping grouping;
    private final Execution execution;
    private volatile boolean hasInput;

    Aggregation(IndexEntity index, Groups groups, Execution execution) {
      this.index = index;
      this.execution = execution;
      grouping = new Grouping(groups.keys(), groups.calls(), execution);
    }

    @Override
    public BatchSink newSink() {
      BatchSink sink = grouping.newSink();
      return batch -> {
        if (!hasInput && batch.size() > 0) {
          hasInput = true;
        }
        sink.add(batch);
      };
    }

    @Override
    public Parent finish() {
      // With no dimension, an aggregation has a group even if it had no row.
      return new Parent(index, hasInput ? grouping.finish(true) : new Rows(execution));
    }
  }
}
