package io.halite.connector.iceberg;

import com.google.common.collect.Maps;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.PlacedChunk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/** One scan of a data file, which leaves out the rows that its delete files name. */
final class LiveRows {
  /**
   * The delete files that compare the same fields.
   *
   * @param columns those fields' own columns after the table's, since none can be read twice
   */
  private record Equality(List<NestedField> fields, int[] columns, List<DeleteFile> files) {}

  private final String path;
  private final FileColumns columns;
  private final Deletes deletes;
  private final FileScan scan;
  private final List<DeleteFile> byPosition = new ArrayList<>();
  private final List<Equality> equalities = new ArrayList<>();

  LiveRows(SourceFile file, FileColumns columns, Deletes deletes, FileScan scan) {
    this.path = file.version().path();
    this.columns = columns;
    this.deletes = deletes;
    this.scan = scan;
    Map<List<Integer>, Equality> byIds = new HashMap<>();
    for (DeleteFile delete : DataDetails.of(file).deletes()) {
      if (delete.content() == FileContent.EQUALITY_DELETES) {
        byIds.computeIfAbsent(delete.equalityFieldIds(), this::equality).files.add(delete);
      } else {
        byPosition.add(delete);
      }
    }
    equalities.addAll(byIds.values());
  }

  /** What to ask of the file's own reader. */
  FileScan scanOfFile() {
    List<Integer> read = new ArrayList<>(scan.columns());
    // The hidden column of the file's name has the number that the first key's has here.
    read.removeIf(scan.inFolders()::test);
    for (int column = scan.table().size(); column < columns.named().size(); column++) {
      read.add(column);
    }
    return new FileScan(
        columns.named(),
        read,
        column -> false,
        Maps.filterKeys(scan.constraints(), column -> !columns.isFilled(column)),
        scan.execution(),
        group -> true);
  }

  Split in(Split stored) {
    return new Split() {
      @Override
      public long estimatedRows() {
        return stored.estimatedRows();
      }

      @Override
      public Cursor<Chunk> open() {
        return new Live(stored.open());
      }
    };
  }

  private Equality equality(List<Integer> ids) {
    List<NestedField> fields = ids.stream().map(columns::field).toList();
    // Cut to microseconds, a key would delete its neighbours too.
    if (fields.stream().anyMatch(field -> field.type().typeId() == TypeID.TIMESTAMP_NANO)) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "rows of " + path + " are deleted by a time in nanoseconds; compact the table");
    }
    int[] numbers =
        fields.stream()
            .mapToInt(
                field -> columns.add(Definitions.field(field), IcebergTypes.toHalite(field.type())))
            .toArray();
    return new Equality(fields, numbers, new ArrayList<>());
  }

  private final class Live implements Cursor<Chunk> {
    private final Cursor<? extends Chunk> chunks;
    private final Reservation memory = scan.execution().newReservation();
    private final Roaring64Bitmap positions = new Roaring64Bitmap();
    private final List<List<Set<List<@Nullable Object>>>> keys = new ArrayList<>();
    private boolean loaded;

    Live(Cursor<? extends Chunk> chunks) {
      this.chunks = chunks;
    }

    @Override
    public @Nullable Chunk next() {
      for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
        Selection kept = kept((PlacedChunk) chunk);
        if (kept.count() > 0) {
          return new Kept(chunk, kept, columns);
        }
      }
      return null;
    }

    @Override
    public void close() {
      try (memory) {
        chunks.close();
      }
    }

    private void load() {
      byPosition.forEach(file -> deletes.addPositions(file, path, positions, scan.execution()));
      Deletes.reserve(
          memory,
          equalities.stream().flatMap(e -> e.files.stream()).mapToLong(Deletes::keyBytes).sum());
      for (Equality equality : equalities) {
        keys.add(
            equality.files.stream()
                .map(file -> deletes.keys(file, equality.fields, scan.execution()))
                .toList());
      }
      loaded = true;
    }

    private Selection kept(PlacedChunk chunk) {
      if (byPosition.isEmpty() && equalities.isEmpty()) {
        return Selection.all(chunk.size());
      }
      if (!loaded) {
        load();
      }
      int[] rows = new int[chunk.size()];
      int count = 0;
      for (int row = 0; row < rows.length; row++) {
        if (!positions.contains(chunk.firstRow() + row)) {
          rows[count++] = row;
        }
      }
      Selection kept = Selection.of(rows, count, chunk.size());
      for (int i = 0; i < equalities.size() && kept.count() > 0; i++) {
        kept = kept.narrow(unmatched(chunk, kept, equalities.get(i).columns, keys.get(i)));
      }
      return kept;
    }

    private Selection unmatched(
        Chunk chunk, Selection rows, int[] keyColumns, List<Set<List<@Nullable Object>>> deleted) {
      Vector[] values = new Vector[keyColumns.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = columns.read(chunk, keyColumns[i], rows);
      }
      int[] kept = new int[rows.count()];
      int count = 0;
      for (int row = 0; row < kept.length; row++) {
        List<@Nullable Object> key = Deletes.key(values, row);
        boolean live = true;
        for (int file = 0; live && file < deleted.size(); file++) {
          live = !deleted.get(file).contains(key);
        }
        if (live) {
          kept[count++] = row;
        }
      }
      return Selection.of(kept, count, kept.length);
    }
  }

  private record Kept(Chunk all, Selection kept, FileColumns columns) implements Chunk {
    @Override
    public int size() {
      return kept.count();
    }

    @Override
    public Vector read(int column, Selection rows) {
      return columns.read(all, column, kept.narrow(rows));
    }
  }
}
