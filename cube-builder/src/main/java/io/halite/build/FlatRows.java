package io.halite.build;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.model.IndexEntity;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Makes a table index: it keeps some columns of every row, in memory or in the spill file. */
final class FlatRows implements Parent.Maker {
  /** Routing to many segments leaves batches of a few rows, which cost more than they hold. */
  private static final int LEAST_ROWS = 256;

  private final IndexEntity index;
  private final List<DataType> types;
  private final int[] columns;
  private final RankedTexts texts;
  private final Rows rows;
  private final Queue<Sink> sinks = new ConcurrentLinkedQueue<>();

  /** {@code columns} are where the batches that are added have the index's. */
  FlatRows(
      IndexEntity index,
      List<DataType> types,
      int[] columns,
      RankedTexts texts,
      Execution execution) {
    this.texts = texts;
    this.index = index;
    this.types = types;
    this.columns = columns;
    rows = new Rows(execution);
  }

  @Override
  public BatchSink newSink() {
    Sink sink = new Sink();
    sinks.add(sink);
    return sink;
  }

  @Override
  public Parent finish() {
    sinks.forEach(Sink::finish);
    return new Parent(index, rows, texts);
  }

  private final class Sink implements BatchSink {
    private final List<Batch> small = new ArrayList<>();
    private int smallRows;

    @Override
    public void add(Batch batch) {
      if (batch.size() >= LEAST_ROWS) {
        rows.add(batch.project(columns));
      } else if (batch.size() > 0) {
        small.add(batch.project(columns));
        smallRows += batch.size();
        if (smallRows >= LEAST_ROWS) {
          finish();
        }
      }
    }

    @Override
    public void finish() {
      if (smallRows > 0) {
        rows.add(Batches.concat(types, small));
        small.clear();
        smallRows = 0;
      }
    }
  }
}
