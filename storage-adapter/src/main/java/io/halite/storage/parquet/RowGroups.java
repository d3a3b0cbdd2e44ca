package io.halite.storage.parquet;

import com.google.common.collect.Range;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.storage.file.RangedFile;
import io.halite.storage.parquet.ParquetWriter.Lookups;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The footer of a file that {@link ParquetWriter} wrote, for reading parts of it by position. */
public final class RowGroups {
  private static final long BYTES_PER_PAGE_INDEX = 1_350;

  private final FileColumns columns;
  private final List<Footer.RowGroup> groups;
  private final long heapBytes;

  /** For each row group, those of its columns' that lookups have read. */
  private final List<Map<Integer, Optional<PageIndex>>> pageIndexes = new ArrayList<>();

  /**
   * The rows {@code from} up to {@code to} of a row group, which no earlier part was of if {@code
   * first}.
   */
  public record Part(int group, long from, long to, boolean first) {}

  /** Reads the footer. The caller closes the file. */
  public RowGroups(RangedFile file, List<DataType> types) {
    Footer footer = Footer.read(file);
    List<Column> named = new ArrayList<>();
    for (DataType type : types) {
      named.add(new Column(String.valueOf(named.size() + 1), type));
    }
    columns = FileColumns.byPosition(footer, named);
    groups = footer.rowGroups();
    groups.forEach(group -> pageIndexes.add(new ConcurrentHashMap<>()));
    long indexed =
        groups.stream()
            .flatMap(group -> group.chunks().stream())
            .filter(chunk -> chunk.indexes().offsetsStart() > 0)
            .count();
    heapBytes = footer.heapBytes() + BYTES_PER_PAGE_INDEX * indexed;
  }

  /** With room for the page indexes that lookups may read. */
  public long heapBytes() {
    return heapBytes;
  }

  public Part whole(int group) {
    return new Part(group, 0, groups.get(group).rows(), true);
  }

  /** The first or the last page of a row group, and then the rest if there is any. */
  public List<Part> fromEnd(int group, boolean last) {
    long rows = groups.get(group).rows();
    long cut = last ? (rows - 1) / Lookups.PAGE_ROWS * Lookups.PAGE_ROWS : Lookups.PAGE_ROWS;
    if (rows <= Lookups.PAGE_ROWS) {
      return List.of(whole(group));
    }
    Part head = new Part(group, 0, cut, !last);
    Part tail = new Part(group, cut, rows, last);
    return last ? List.of(tail, head) : List.of(head, tail);
  }

  public Bounds bounds(int group, int column) {
    return columns.bounds(groups.get(group), column);
  }

  /** The row groups whose bounds allow a wanted row. It counts the others. */
  public List<Integer> allowedBy(Map<Integer, ValueSet> constraints, Execution execution) {
    List<Integer> allowed = new ArrayList<>();
    for (int group = 0; group < groups.size(); group++) {
      if (WantedRows.boundsAllow(columns, groups.get(group), constraints, execution)) {
        allowed.add(group);
      }
    }
    return allowed;
  }

  /** Closing the cursor closes the file. */
  public Cursor<Chunk> open(
      RangedFile file,
      Part part,
      Map<Integer, ValueSet> constraints,
      BufferPool buffers,
      Execution execution) {
    RowGroupCursor cursor =
        new RowGroupCursor(file, columns, groups.get(part.group), constraints, buffers, execution);
    cursor.wantedRows().share(pageIndexes.get(part.group));
    cursor.wantedRows().keep(Range.closedOpen(part.from, part.to), part.first);
    return cursor;
  }
}
