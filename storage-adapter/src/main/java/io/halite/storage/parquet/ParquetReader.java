package io.halite.storage.parquet;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.storage.file.RangedFile;
import java.io.IOException;
import java.util.function.Consumer;

/** Reads whole column chunks, by position, from a file that {@link ParquetWriter} wrote. */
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
    return footer.fields().size();
  }

  /** How many rows each row group has. */
  public int[] rowGroupSizes() {
    return footer.rowGroups().stream().mapToInt(group -> Math.toIntExact(group.rows())).toArray();
  }

  public Vector read(int rowGroup, int column) {
    Footer.RowGroup group = footer.rowGroups().get(rowGroup);
    Footer.Field field = footer.fields().get(column);
    ColumnType type = field.type();
    if (type == null) {
      throw Malformed.error("a column is nested").at(file.path().toString());
    }
    Footer.ChunkInfo chunk = group.chunks().get(column);
    try (ColumnReader reader =
        new ColumnReader(file, type, field.optional(), chunk, group.rows(), buffers)) {
      return reader.read(0, Selection.all(Math.toIntExact(group.rows())));
    } catch (IOException | RuntimeException e) {
      throw Malformed.at(file.path().toString(), e);
    }
  }

  /** Passes on the column's values, a row group at a time. */
  public void read(int column, Consumer<Vector> consumer) {
    for (int group = 0; group < footer.rowGroups().size(); group++) {
      consumer.accept(read(group, column));
    }
  }
}
