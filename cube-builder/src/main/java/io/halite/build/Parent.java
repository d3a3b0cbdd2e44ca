package io.halite.build;

import io.halite.engine.aggregate.Grouping;
import io.halite.engine.aggregate.Groups;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.spill.Rows;
import io.halite.model.IndexEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An index's rows in one run: its dimensions, then its measures' states. */
final class Parent implements AutoCloseable {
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

  private Parent(IndexEntity index, Rows rows) {
    this(index, rows.rowCount(), () -> rows);
    this.rows = rows;
  }

  IndexEntity index() {
    return index;
  }

  long rowCount() {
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

  /** Aggregates an index's rows. */
  static final class Maker {
    private final IndexEntity index;
    private final Grouping grouping;
    private final Execution execution;
    private volatile boolean hasInput;

    Maker(IndexEntity index, Groups groups, Execution execution) {
      this.index = index;
      this.execution = execution;
      grouping = new Grouping(groups.keys(), groups.calls(), execution);
    }

    /** From rows that have the index's own columns. */
    static Maker merging(ResolvedModel model, IndexEntity index, Execution execution) {
      return new Maker(
          index,
          Groups.merging(
              Lists.map(index.dimensions(), id -> model.dimension(id).type()),
              Lists.map(index.measures(), id -> model.measure(id).function())),
          execution);
    }

    /** Takes one thread's rows. */
    BatchSink newSink() {
      BatchSink sink = grouping.newSink();
      return batch -> {
        if (!hasInput && batch.size() > 0) {
          hasInput = true;
        }
        sink.add(batch);
      };
    }

    Parent finish() {
      // With no dimension, an aggregation has a group even if it had no row.
      return new Parent(index, hasInput ? grouping.finish(true) : new Rows(execution));
    }
  }
}
