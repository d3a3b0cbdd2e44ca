package io.halite.connector.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.TableFormat;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/** Reads delete files, and keeps what they hold: one often applies to many data files. */
final class Deletes {
  private static final long CACHED_BYTES = Runtime.getRuntime().maxMemory() / 32;
  private static final int BYTES_PER_KEY_VALUE = 96;
  private static final List<NestedField> POSITION_FIELDS =
      List.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

  /** By the paths of data files. */
  private record Positions(Map<String, Roaring64Bitmap> byFile, long bytes) {}

  private record Keys(Set<List<@Nullable Object>> rows, long bytes) {}

  private record KeysOf(String file, List<NestedField> fields) {}

  private final SourceFiles files;
  private final Cache<String, Positions> positions = cache(Positions::bytes);
  private final Cache<KeysOf, Keys> keys = cache(Keys::bytes);

  Deletes(SourceFiles files) {
    this.files = files;
  }

  private static <K, V> Cache<K, V> cache(ToLongFunction<V> bytes) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(CACHED_BYTES)
        .<K, V>weigher((file, known) -> Ints.saturatedCast(bytes.applyAsLong(known)))
        .softValues()
        .build();
  }

  /** Adds the rows of a data file that a file of positions, or a deletion vector, deletes. */
  void addPositions(DeleteFile delete, String dataFile, Roaring64Bitmap all, Execution execution) {
    if (delete.format() == FileFormat.PUFFIN) {
      readVector(delete).forEach(all::addLong);
      return;
    }
    Roaring64Bitmap own =
        positions
            .get(delete.location(), absent -> readPositions(delete, execution))
            .byFile
            .get(dataFile);
    if (own != null) {
      // The bitmap's iterators and containers are not for threads to share.
      synchronized (own) {
        own.forEach(all::addLong);
      }
    }
  }

  /** The values that an equality delete file has for these fields. NULL equals NULL. */
  Set<List<@Nullable Object>> keys(
      DeleteFile delete, List<NestedField> fields, Execution execution) {
    return keys.get(
            new KeysOf(delete.location(), fields), absent -> readKeys(delete, fields, execution))
        .rows;
  }

  /** What {@link #keys} takes of the heap. */
  static long keyBytes(DeleteFile delete) {
    return BYTES_PER_KEY_VALUE * (1 + delete.recordCount() * delete.equalityFieldIds().size());
  }

  static void reserve(Reservation memory, long bytes) {
    memory.overdraw(bytes, "Applying an Iceberg table's equality deletes", "compact the table");
  }

  static List<@Nullable Object> key(Vector[] columns, int row) {
    @Nullable Object[] values = new Object[columns.length];
    Arrays.setAll(values, i -> columns[i].get(row));
    return Arrays.asList(values);
  }

  private PositionDeleteIndex readVector(DeleteFile delete) {
    try (RangedFile file = files.open(SourceIo.file(delete.location(), delete.fileSizeInBytes()))) {
      byte[] blob = file.read(delete.contentOffset(), Math.toIntExact(delete.contentSizeInBytes()));
      try {
        return PositionDeleteIndex.deserialize(blob, delete);
      } catch (RuntimeException e) {
        throw ErrorCode.DATA_CORRUPTED.error(file.path() + ": a deletion vector is damaged", e);
      }
    }
  }

  private Positions readPositions(DeleteFile delete, Execution execution) {
    Map<String, Roaring64Bitmap> byFile = new HashMap<>();
    scan(
        delete,
        POSITION_FIELDS,
        execution,
        columns -> {
          for (int row = 0; row < columns[0].size(); row++) {
            byFile
                .computeIfAbsent((String) columns[0].get(row), absent -> new Roaring64Bitmap())
                .addLong((Long) Objects.requireNonNull(columns[1].get(row)));
          }
        });
    long bytes =
        byFile.entrySet().stream()
            .mapToLong(
                entry -> 4L * entry.getKey().length() + entry.getValue().getLongSizeInBytes())
            .sum();
    return new Positions(byFile, bytes + 1);
  }

  private Keys readKeys(DeleteFile delete, List<NestedField> fields, Execution execution) {
    Set<List<@Nullable Object>> rows = new HashSet<>();
    scan(
        delete,
        fields,
        execution,
        columns ->
            IntStream.range(0, columns[0].size()).forEach(row -> rows.add(key(columns, row))));
    return new Keys(rows, keyBytes(delete));
  }

  private void scan(
      DeleteFile delete,
      List<NestedField> fields,
      Execution execution,
      Consumer<Vector[]> batches) {
    SourceFile file = SourceIo.file(delete.location(), delete.fileSizeInBytes());
    TableFormat format = files.format(Snapshots.formatOf(delete));
    FileNaming naming = new FileNaming(file, format.fields(file), null);
    List<Column> table = new ArrayList<>();
    for (NestedField field : fields) {
      DataType type = IcebergTypes.toHalite(field.type());
      table.add(naming.inFile(Definitions.field(field), type));
      if (FileNaming.isAbsent(table.get(table.size() - 1))) {
        throw ErrorCode.DATA_CORRUPTED.error(
            file.location() + " lacks the column \"" + field.name() + "\", which it deletes by");
      }
    }
    List<Integer> all = IntStream.range(0, table.size()).boxed().toList();
    for (Split split :
        format.splits(
            file, new FileScan(table, all, column -> false, Map.of(), execution, group -> true))) {
      try (Cursor<? extends Chunk> chunks = split.open()) {
        for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
          Vector[] columns = new Vector[table.size()];
          for (int i = 0; i < columns.length; i++) {
            columns[i] = chunk.read(i, Selection.all(chunk.size()));
          }
          batches.accept(columns);
        }
      }
    }
  }
}
