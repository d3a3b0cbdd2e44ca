package io.halite.storage.parquet;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.storage.file.RangedFile;
import io.halite.type.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads whole row groups of columns, by position, from a file that {@link ParquetWriter} wrote. */
public final class ParquetReader {
  private final RangedFile file;
  private final Footer footer;
  private final BufferPool buffers = new BufferPool();

  /** The caller closes the file. */
  public ParquetReader(RangedFile file) {
    this.file = file;
    footer = Footer.read(file);
  }

  public int columnCount() {
    return footer.schema().fields().size();
  }

  /** How many rows each row group has. */
  public int[] rowGroupSizes() {
    return footer.rowGroups().stream().mapToInt(group -> Math.toIntExact(group.rows())).toArray();
  }

  public Vector read(int rowGroup, int column) {
    return read(rowGroup, column, footer.schema().fields().get(column).type());
  }

  /** Cast to a type. */
  public Vector read(int rowGroup, int column, DataType type) {
    Footer.RowGroup group = footer.rowGroups().get(rowGroup);
    List<ColumnReader> opened = new ArrayList<>();
    try {
      return new FieldReader(
              footer.schema().fields().get(column),
              type,
              group,
              (leaf, stored) -> {
                ColumnReader reader =
                    new ColumnReader(file, leaf, stored, group.chunk(leaf), buffers);
                opened.add(reader);
                return reader;
              })
          .read(0, Selection.all(Math.toIntExact(group.rows())));
    } catch (IOException | RuntimeException e) {
      throw Malformed.at(file.path(), e);
    } finally {
      opened.forEach(ColumnReader::close);
    }
  }

  /** Passes on the column's values, a row group at a time. */
  public void read(int column, Consumer<Vector> consumer) {
    for (int group = 0; group < footer.rowGroups().size(); group++) {
      consumer.accept(read(group, column));
    }
  }
}
