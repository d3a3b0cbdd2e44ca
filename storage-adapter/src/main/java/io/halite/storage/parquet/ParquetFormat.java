package io.halite.storage.parquet;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.CacheShare;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import io.halite.storage.file.WeighedCache;
import io.halite.storage.scan.Estimates;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.Inferred;
import io.halite.storage.scan.StoredField;
import io.halite.storage.scan.TableFormat;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.scan.TableStatistics.ColumnStatistics;
import io.halite.storage.scan.TypeUnion;
import io.halite.storage.text.TextCursor;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.nio.file.FileSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parquet source files, with their footers cached by version. A row group is a split. */
public final class ParquetFormat implements TableFormat {
  private static final long MOST_FOOTER_BYTES = 75_000_000;

  private final FileSystem fileSystem;
  private final BufferPool buffers = new BufferPool();
  private final WeighedCache<SourceFile, Footer> footers =
      new WeighedCache<>(MOST_FOOTER_BYTES, (file, footer) -> footer.heapBytes());

  public ParquetFormat(FileSystem fileSystem, MemoryPool pool) {
    this.fileSystem = fileSystem;
    pool.share(CacheShare.FOOTERS, footers);
    pool.share(CacheShare.PAGES, buffers);
  }

  @Override
  public Inferred infer(List<SourceFile> files, Execution execution) {
    TypeUnion record = new TypeUnion(DataType.struct(List.of()));
    for (SourceFile file : files) {
      Footer footer = footer(file);
      Field.Struct schema = footer.schema();
      record.add(schema.type(), schema.leaves().stream().map(footer::mayHaveValue).toList());
    }
    List<Column> columns = record.type().members();
    if (columns.isEmpty()) {
      throw ErrorCode.NOT_SUPPORTED.error(files.get(0).location() + " has no columns");
    }
    return new Inferred(columns, Map.of());
  }

  @Override
  public List<Split> splits(SourceFile file, FileScan scan) {
    FileColumns columns = columns(file, scan.table());
    List<Split> splits = new ArrayList<>();
    int number = 0;
    for (Footer.RowGroup group : columns.footer().rowGroups()) {
      if (scan.rowGroups().test(number++)
          && WantedRows.boundsAllow(columns, group, scan.constraints(), scan.execution())) {
        splits.add(new RowGroupSplit(file, columns, group, scan));
      }
    }
    return splits;
  }

  @Override
  public List<Integer> convertedColumns(SourceFile file, List<Column> table) {
    FileColumns columns = FileColumns.byName(footer(file), table);
    return IntStream.range(0, table.size())
        .filter(column -> isConverted(columns, column))
        .boxed()
        .toList();
  }

  private static boolean isConverted(FileColumns columns, int column) {
    return !columns.isMissing(column)
        && !columns.keepsValues(column)
        && !columns.field(column).type().equals(columns.table().get(column).type());
  }

  @Override
  public TableStatistics statistics(SourceFile file, List<Column> table) {
    FileColumns columns = columns(file, table);
    List<TableStatistics> groups = new ArrayList<>();
    for (Footer.RowGroup group : columns.footer().rowGroups()) {
      List<ColumnStatistics> chunks = new ArrayList<>();
      for (int i = 0; i < table.size(); i++) {
        chunks.add(new ColumnStatistics(columns.bounds(group, i), columns.distinct(group, i)));
      }
      groups.add(new TableStatistics(group.rows(), chunks));
    }
    return Estimates.combine(groups, table.size());
  }

  @Override
  public List<StoredField> fields(SourceFile file) {
    return footer(file).schema().members();
  }

  @Override
  public @Nullable String writerZone(SourceFile file) {
    return footer(file).writerZone();
  }

  private FileColumns columns(SourceFile file, List<Column> table) {
    Footer footer = footer(file);
    try {
      return FileColumns.byName(footer, table);
    } catch (HaliteException e) {
      throw e.at(file.location());
    }
  }

  private Footer footer(SourceFile file) {
    return footers
        .entries()
        .get(
            file,
            key -> {
              try (RangedFile opened = open(key)) {
                return Footer.read(opened);
              }
            });
  }

  private RangedFile open(SourceFile file) {
    return RangedFile.open(fileSystem, file);
  }

  private final class RowGroupSplit implements Split {
    private final SourceFile file;
    private final FileColumns columns;
    private final Footer.RowGroup group;
    private final FileScan scan;

    RowGroupSplit(SourceFile file, FileColumns columns, Footer.RowGroup group, FileScan scan) {
      this.file = file;
      this.columns = columns;
      this.group = group;
      this.scan = scan;
    }

    @Override
    public long estimatedRows() {
      return group.rows();
    }

    @Override
    public boolean isSkippable() {
      return scan.constraints().isEmpty()
          && TextCursor.columns(scan).stream().noneMatch(column -> isConverted(columns, column));
    }

    @Override
    public Bounds bounds(int column) {
      return columns.bounds(group, column);
    }

    @Override
    public Cursor<Chunk> open() {
      RangedFile bytes = ParquetFormat.this.open(file);
      bytes.expect(() -> columns.ranges(group, TextCursor.columns(scan)), scan.execution());
      return new RowGroupCursor(
          bytes, columns, group, scan.constraints(), buffers, scan.execution());
    }
  }
}
