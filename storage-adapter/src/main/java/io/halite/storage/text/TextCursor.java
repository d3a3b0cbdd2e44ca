package io.halite.storage.text;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import io.halite.storage.scan.FileScan;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a piece of a file. It is its own chunk, and converts a field only when that is
 * read.
 */
public final class TextCursor implements Cursor<Chunk>, Chunk {
  private final FileScan scan;
  private final Cells cells;
  private final Records records;
  private final List<Integer> columns;
  private final ColumnDecoder[] decoders;

  /**
   * The records are to put each of {@link #columns}' fields into the slot of its position there.
   */
  public TextCursor(FileScan scan, Spelling spelling, Function<Cells, Records> open) {
    this.scan = scan;
    columns = columns(scan);
    cells = new Cells(columns.size(), scan.execution());
    decoders = new ColumnDecoder[columns.size()];
    Arrays.setAll(
        decoders,
        slot ->
            new ColumnDecoder(cells, slot, scan.table().get(columns.get(slot)).type(), spelling));
    records = open.apply(cells);
  }

  /** The table's columns that are to be read from the file itself, ascending. */
  public static List<Integer> columns(FileScan scan) {
    return scan.columns().stream()
        .filter(column -> !scan.inFolders().test(column))
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public @Nullable Chunk next() {
    scan.execution().checkCancelled();
    cells.clear();
    records.fill();
    scan.execution().count(Execution.Counter.ROWS_SCANNED, cells.rows());
    return cells.rows() == 0 ? null : this;
  }

  @Override
  public int size() {
    return cells.rows();
  }

  @Override
  public Vector read(int column, Selection rows) {
    ColumnDecoder decoder = decoders[Collections.binarySearch(columns, column)];
    try {
      return decoder.decode(rows);
    } catch (HaliteException e) {
      throw e.at(
          records.describe(cells.place(rows.row(decoder.failed())))
              + ", column \""
              + scan.table().get(column).name()
              + "\"");
    }
  }

  @Override
  public void close() {
    try (cells) {
      records.close();
    }
  }
}
