package io.halite.storage.parquet;

import com.google.common.collect.Range;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.Reservation;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.file.RangedFile;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.PlacedChunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Steps through a row group. It is its own chunk, and touches a column only when that is read. */
final class RowGroupCursor implements Cursor<Chunk>, PlacedChunk {
  /** A filter that keeps under one row in this many may spare whole pages of other columns. */
  private static final int SPARSE = 256;

  /** Batches of long lists have fewer rows, so that a leaf has about this many elements. */
  private static final long ELEMENTS_PER_BATCH = 1 << 18;

  /** The same for a leaf that has not been read yet, and may never be. */
  private static final long ELEMENTS_PER_UNREAD_BATCH = 1 << 21;

  /**
   * Batches of wide values have fewer rows, so that a column takes at most this part of the pool.
   */
  private static final int COLUMNS_PER_POOL = 64;

  private final RangedFile file;
  private final FileColumns columns;
  private final Footer.RowGroup group;
  private final Map<Integer, ValueSet> constraints;
  private final Buffers buffers;
  private final Execution execution;
  private final @Nullable FieldReader[] open;
  private final List<ColumnReader> chunks = new ArrayList<>();

  /** By column, those that were opened to ask their dictionaries, and are not yet read. */
  private final Map<Integer, ColumnReader> asked = new HashMap<>();

  private final WantedRows wantedRows;
  private int batchSize;
  private boolean started;
  private long first;
  private int size;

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
    this.buffers = buffers.countedIn(execution.newReservation());
    this.execution = execution;
    batchSize = rowsThatFit(group, execution);
    wantedRows = new WantedRows(file, columns, group);
    open = new FieldReader[columns.table().size()];
    for (int column = 0; column < open.length; column++) {
      if (!columns.isMissing(column) && !columns.isLeaf(column)) {
        columns
            .field(column)
            .leaves()
            .forEach(leaf -> limitBatches(leaf, ELEMENTS_PER_UNREAD_BATCH));
      }
    }
  }

  private static int rowsThatFit(Footer.RowGroup group, Execution execution) {
    long widest = 1;
    for (Footer.ChunkInfo chunk : group.chunks()) {
      widest = Math.max(widest, chunk.uncompressedBytes() / Math.max(1, group.rows()));
    }
    long bytes =
        Math.max(Reservation.ALWAYS_GRANTED, execution.pool().heapLimit() / COLUMNS_PER_POOL);
    return (int) Math.min(execution.batchSize(), bytes / widest + 1);
  }

  /** May be told more before anything is read. */
  WantedRows wantedRows() {
    return wantedRows;
  }

  @Override
  public @Nullable Chunk next() {
    execution.checkCancelled();
    if (!started) {
      started = true;
      wantedRows.narrow(constraints, this::dictionaryExcludes, execution);
    }
    Range<Long> rows = wantedRows.take(batchSize);
    if (rows == null) {
      return null;
    }
    first = rows.lowerEndpoint();
    size = (int) (rows.upperEndpoint() - first);
    execution.count(Counter.ROWS_SCANNED, size);
    return this;
  }

  @Override
  public long firstRow() {
    return group.firstRow() + first;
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
      return open(column, rows).read(first, rows);
    } catch (IOException | RuntimeException e) {
      throw failure(column, e);
    }
  }

  @Override
  public Sieve.Sifted sift(int column, Selection rows, Sieve sieve) {
    try {
      LeafReader leaf =
          columns.isMissing(column) || rows.count() == 0 ? null : open(column, rows).asStored();
      if (leaf != null) {
        return leaf.sift(first, rows, sieve);
      }
    } catch (IOException | RuntimeException e) {
      throw failure(column, e);
    }
    return PlacedChunk.super.sift(column, rows, sieve);
  }

  @Override
  public @Nullable Vector possibleValues(int column) {
    ColumnReader reader = asked.get(column);
    return reader == null ? null : reader.decodedDictionary();
  }

  @Override
  public void close() {
    for (ColumnReader chunk : chunks) {
      execution.count(Counter.BYTES_READ, chunk.bytesRead());
      chunk.close();
    }
    chunks.clear();
    file.close();
  }

  private boolean dictionaryExcludes(int column, ValueSet wanted) {
    try {
      if (!columns.chunk(group, column).coded()) {
        return false;
      }
      ColumnReader reader =
          openChunk(column, columns.leaf(column), columns.storedType(column), /* sparse= */ false);
      asked.put(column, reader);
      return reader.excludes(wanted);
    } catch (IOException | RuntimeException e) {
      throw failure(column, e);
    }
  }

  /** The first rows that are wanted of a column show whether few of its pages may be read. */
  private FieldReader open(int column, Selection rows) {
    FieldReader opened = open[column];
    if (opened == null) {
      boolean sparse = first > 0 || rows.count() < size / SPARSE;
      opened =
          new FieldReader(
              columns.field(column),
              columns.table().get(column).type(),
              group,
              (leaf, stored) -> {
                ColumnReader reader = asked.remove(column);
                return reader != null ? reader : openChunk(column, leaf, stored, sparse);
              });
      open[column] = opened;
    }
    return opened;
  }

  private ColumnReader openChunk(int column, Field.Leaf leaf, ColumnType stored, boolean sparse) {
    Footer.ChunkInfo chunk = group.chunk(leaf);
    ColumnReader reader = new ColumnReader(file, leaf, stored, chunk, buffers);
    chunks.add(reader);
    if (columns.isLeaf(column)) {
      reader.jumpBy(wantedRows.pageIndex(column, sparse));
    }
    limitBatches(leaf, ELEMENTS_PER_BATCH);
    return reader;
  }

  private void limitBatches(Field.Leaf leaf, long elements) {
    long elementsPerRow = group.chunk(leaf).entries() / group.rows();
    batchSize = (int) Math.min(batchSize, elements / elementsPerRow + 1);
  }

  private RuntimeException failure(int column, Exception cause) {
    String name = ColumnNames.dotted(columns.table().get(column).name());
    return Malformed.at(file.path() + ", column \"" + name + "\"", cause);
  }
}
