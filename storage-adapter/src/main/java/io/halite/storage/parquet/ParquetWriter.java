package io.halite.storage.parquet;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.RangedFile;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * Streams batches into a new Parquet file, holding one row group at a time. A wide DECIMAL column
 * is stored in 64 bits unless some value needs more than 18 digits.
 */
public final class ParquetWriter implements AutoCloseable {
  private static final int ROW_GROUP_ROWS = 1 << 17;

  /** A row group is held three times over as it is written. */
  private static final long ROW_GROUP_BYTES = Math.min(32L << 20, MemoryPool.defaultLimit() / 16);

  /** Each row group repeats its dictionaries, so it has twice the rows if one is this large. */
  private static final int MANY_TEXTS = 1 << 14;

  private static final int PIECE_ROWS = 1 << 14;
  private static final long NINETEEN_DIGITS = 1_000_000_000_000_000_000L;

  private final Path path;
  private final List<Column> columns;
  private final List<SortKey> sortedBy;
  private final BitSet wide = new BitSet();
  private final List<List<Vector>> pending = new ArrayList<>();
  private final @Nullable Lookups lookups;
  private final CompressionCodec codec;
  private final @Nullable Execution execution;
  private int rowGroupRows;
  private FileWriter file;
  private int pendingRows;
  private long pendingBytes;
  private boolean finished;

  /**
   * What was written.
   *
   * @param checksum the CRC-32C of the whole file
   * @param bounds for each column
   */
  public record WrittenFile(long rows, long bytes, long checksum, List<Bounds> bounds) {}

  /** Shapes a file for reading a few rows: small row groups and pages, and a page index. */
  public record Lookups(Set<Integer> bloomColumns) {
    public static final int ROW_GROUP_ROWS = 1 << 16;

    /** A scan's batch is then one page. */
    public static final int PAGE_ROWS = 1 << 12;

    /** Reading one row takes reading all of a dictionary's bytes. */
    static final int DICTIONARY_ENTRIES = 1 << 14;
  }

  /** Creates the file, which must not exist. {@code sortedBy} is the order that rows come in. */
  public ParquetWriter(Path path, List<Column> columns, List<SortKey> sortedBy) {
    this(path, columns, sortedBy, null);
  }

  /** Without {@code lookups}, row groups are large and each chunk is one page. */
  public ParquetWriter(
      Path path, List<Column> columns, List<SortKey> sortedBy, @Nullable Lookups lookups) {
    this(path, columns, sortedBy, lookups, CompressionCodec.SNAPPY, /* narrows= */ true, null);
  }

  private ParquetWriter(
      Path path,
      List<Column> columns,
      List<SortKey> sortedBy,
      @Nullable Lookups lookups,
      CompressionCodec codec,
      boolean narrows,
      @Nullable Execution execution) {
    this.execution = execution;
    this.codec = codec;
    this.lookups = lookups;
    rowGroupRows = lookups == null ? ROW_GROUP_ROWS : Lookups.ROW_GROUP_ROWS;
    this.path = path;
    this.columns = List.copyOf(columns);
    this.sortedBy = List.copyOf(sortedBy);
    for (Column column : columns) {
      wide.set(
          pending.size(),
          narrows ? column.type().scale() > DataType.MAX_LONG_PRECISION : column.type().isWide());
      pending.add(new ArrayList<>());
    }
    try {
      file = create();
    } catch (IOException e) {
      throw FileErrors.failed("create", path, e);
    }
  }

  /**
   * A file in which each DECIMAL keeps its precision. The codec is Snappy, Zstandard or none. The
   * execution's threads encode a row group's columns.
   */
  public static ParquetWriter forOtherReaders(
      Path path, List<Column> columns, CompressionCodec codec, Execution execution) {
    return new ParquetWriter(
        path, columns, List.of(), null, codec, /* narrows= */ false, execution);
  }

  /** Adds a batch of any size. */
  public void write(Batch batch) {
    try {
      for (int done = 0; done < batch.size(); ) {
        int size = Math.min(Math.min(PIECE_ROWS, batch.size() - done), rowGroupRows - pendingRows);
        add(batch.slice(done, done + size));
        done += size;
      }
    } catch (IOException e) {
      throw FileErrors.failed("write", path, e);
    }
  }

  /** Completes the file. It is not synced to the disk. */
  public WrittenFile finish() {
    try {
      flush();
      WrittenFile written = file.finish();
      finished = true;
      return written;
    } catch (IOException e) {
      throw FileErrors.failed("write", path, e);
    }
  }

  /** Deletes the file unless it was finished. */
  @Override
  public void close() {
    if (finished) {
      return;
    }
    try {
      try {
        file.close();
      } finally {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw FileErrors.failed("discard", path, e);
    }
  }

  private FileWriter create() throws IOException {
    return new FileWriter(
        path, columns, new SchemaWriter(columns, wide::get), sortedBy, lookups, codec, execution);
  }

  private void add(Batch piece) throws IOException {
    for (int i = 0; i < columns.size(); i++) {
      Vector values = piece.column(i);
      if (columns.get(i).type().isWide() && !wide.get(i) && !isNarrow(values)) {
        widen(i);
      }
      if (columns.get(i).type().isNested()) {
        pendingBytes += Footprint.of(new Batch(new Vector[] {values}, values.size()));
      } else if (values instanceof TextVector texts) {
        pendingBytes += texts.byteCount();
      } else if (values instanceof ObjectVector) {
        for (int row = 0; row < values.size(); row++) {
          pendingBytes += ChunkStatistics.length(values.get(row));
        }
      }
      if (deservesLargeGroups(values)) {
        rowGroupRows = 2 * ROW_GROUP_ROWS;
      }
      pending.get(i).add(values);
    }
    pendingRows += piece.size();
    if (pendingRows == rowGroupRows || pendingBytes >= ROW_GROUP_BYTES) {
      flush();
    }
  }

  private boolean deservesLargeGroups(Vector values) {
    return values instanceof DictionaryVector coded
        && coded.dictionary() instanceof ObjectVector entries
        && entries.size() >= MANY_TEXTS
        && lookups == null
        && 2L * ROW_GROUP_ROWS * Long.BYTES * columns.size() <= ROW_GROUP_BYTES;
  }

  private void flush() throws IOException {
    if (pendingRows > 0) {
      file.writeRowGroup(pending, pendingRows);
      pending.forEach(List::clear);
      pendingRows = 0;
      pendingBytes = 0;
    }
  }

  private static boolean isNarrow(Vector values) {
    Vector flat = values.flatten();
    if (flat instanceof LongVector longs
        && LongVector.magnitudeBits(longs.values(), longs.size()) < NINETEEN_DIGITS / 2) {
      return true;
    }
    for (int row = 0; row < flat.size(); row++) {
      long value =
          flat instanceof LongVector longs
              ? longs.values()[row]
              : flat.get(row) instanceof Long narrow ? narrow : Long.MAX_VALUE;
      if ((value >= NINETEEN_DIGITS || value <= -NINETEEN_DIGITS) && !flat.isNull(row)) {
        return false;
      }
    }
    return true;
  }

  /** A file has one type for a column, so the row groups that are out already are written again. */
  private void widen(int column) throws IOException {
    wide.set(column);
    long bytes = file.finish().bytes();
    Path narrow = Files.move(path, path.resolveSibling("." + path.getFileName() + ".narrow"));
    try (RangedFile earlier = RangedFile.open(narrow, bytes)) {
      file = create();
      ParquetReader reader = new ParquetReader(earlier);
      int[] sizes = reader.rowGroupSizes();
      for (int group = 0; group < sizes.length; group++) {
        List<List<Vector>> pieces = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
          pieces.add(List.of(reader.read(group, i, columns.get(i).type())));
        }
        file.writeRowGroup(pieces, sizes[group]);
      }
    } finally {
      Files.deleteIfExists(narrow);
    }
  }
}
