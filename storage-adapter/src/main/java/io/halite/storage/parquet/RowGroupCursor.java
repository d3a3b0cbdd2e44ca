package io.halite.storage.parquet;

import com.google.common.collect.Range;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.file.RangedFile;
import io.halite.storage.scan.Conversions;
import io.halite.type.DataType;
import java.io.IOException;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Steps through a row group. It is its own chunk, and touches a column only when that is read. */
final class RowGroupCursor implements Cursor<Chunk>, Chunk {
  /** A filter that keeps under one row in this many may spare whole pages of other columns. */
  private static final int SPARSE = 256;

  private final RangedFile file;
  private final FileColumns columns;
  private final Footer.RowGroup group;
  private final Map<Integer, ValueSet> constraints;
  private final BufferPool buffers;
  private final Execution execution;
  private final @Nullable OpenColumn[] open;
  private final WantedRows wantedRows;
  private boolean started;
  private long first;
  private int size;

  private record OpenColumn(ColumnReader reader, UnaryOperator<Vector> cast) {}

  /** Closing the cursor closes the file. */
  RowGroupCursor(
      RangedFile file,
      FileColumns columns,
      Footer.RowGroup group,
      Map<Integer, ValueSet> constraints,
      BufferPool buffers,
      Execution execution) {
    this.file = file;
    this.columns = columns;
    this.group = group;
    this.constraints = constraints;
    this.buffers = buffers;
    this.execution = execution;
    wantedRows = new WantedRows(file, columns, group);
    open = new OpenColumn[columns.table().size()];
  }

  @Override
  public @Nullable Chunk next() {
    execution.checkCancelled();
    if (!started) {
      started = true;
      wantedRows.narrow(constraints, this::dictionaryExcludes, execution);
    }
    Range<Long> rows = wantedRows.take(execution.batchSize());
    if (rows == null) {
      return null;
    }
    first = rows.lowerEndpoint();
    size = (int) (rows.upperEndpoint() - first);
    execution.count(Counter.ROWS_SCANNED, size);
    return this;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Vector read(int column, Selection rows) {
    if (columns.isMissing(column)) {
      return VectorBuilder.constant(columns.table().get(column).type(), null, rows.count());
    }
    try {
      OpenColumn source = open(column, first > 0 || rows.count() < size / SPARSE);
      return source.cast.apply(source.reader.read(first, rows));
    } catch (IOException | RuntimeException e) {
      throw failure(column, e);
    }
  }

  @Override
  public void close() {
    for (OpenColumn column : open) {
      if (column != null) {
        column.reader.close();
      }
    }
    file.close();
  }

  private boolean dictionaryExcludes(int column, ValueSet wanted) {
    try {
      return columns.chunk(group, column).coded()
          && open(column, /* sparse= */ false).reader.excludes(wanted);
    } catch (IOException | RuntimeException e) {
      throw failure(column, e);
    }
  }

  /** {@code sparse} says that few of its pages may be read. */
  private OpenColumn open(int column, boolean sparse) {
    OpenColumn opened = open[column];
    if (opened == null) {
      DataType wanted = columns.table().get(column).type();
      ColumnType stored = columns.storedType(column).readAs(wanted);
      ColumnReader reader =
          new ColumnReader(
              file,
              stored,
              columns.field(column).optional(),
              columns.chunk(group, column),
              group.rows(),
              buffers);
      reader.jumpBy(wantedRows.pageIndex(column, sparse));
      opened = new OpenColumn(reader, Conversions.cast(stored.type(), wanted));
      open[column] = opened;
    }
    return opened;
  }

  private RuntimeException failure(int column, Exception cause) {
    String name = columns.table().get(column).name();
    return Malformed.at(file.path() + ", column \"" + name + "\"", cause);
  }
}
