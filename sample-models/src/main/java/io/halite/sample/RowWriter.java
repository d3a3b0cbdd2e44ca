package io.halite.sample;

import static com.google.common.base.Preconditions.checkState;

import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.type.Column;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a generator's values from left to right, a row at a time, and writes them as Parquet. */
public final class RowWriter implements AutoCloseable {
  private static final int BATCH_ROWS = 4096;

  private final List<Column> columns;
  private final ParquetWriter file;
  private final VectorBuilder[] batch;
  private int column;

  RowWriter(Path path, List<Column> columns) {
    this.columns = columns;
    file = new ParquetWriter(path, columns, List.of());
    batch = new VectorBuilder[columns.size()];
    startBatch();
  }

  /** An integer, a DECIMAL without its point, or a DATE as days since 1970. */
  public RowWriter add(long value) {
    batch[column++].add(value);
    return this;
  }

  public RowWriter add(boolean value) {
    return add(value ? 1 : 0);
  }

  public RowWriter add(String value) {
    batch[column++].add(value);
    return this;
  }

  /** A value of the column's type, read from text as CAST would. */
  public void parse(@Nullable String text) {
    batch[column].add(text == null ? null : TextForms.parse(text, columns.get(column).type()));
    column++;
  }

  public void endRow() {
    checkState(column == batch.length, "A row has %s values for %s", column, columns);
    column = 0;
    if (batch[0].size() == BATCH_ROWS) {
      writeBatch();
      startBatch();
    }
  }

  void finish() {
    writeBatch();
    file.finish();
  }

  private void startBatch() {
    Arrays.setAll(batch, i -> new VectorBuilder(columns.get(i).type(), BATCH_ROWS));
  }

  private void writeBatch() {
    file.write(
        new Batch(
            Arrays.stream(batch).map(VectorBuilder::build).toArray(Vector[]::new),
            batch[0].size()));
  }

  @Override
  public void close() {
    file.close();
  }
}
