package io.halite.storage.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.storage.SourceFile;
import io.halite.storage.TableStatistics;
import io.halite.storage.TableStatistics.ColumnStatistics;
import io.halite.storage.file.RangedFile;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Conversions;
import io.halite.storage.scan.Estimates;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.TableFormat;
import io.halite.type.Column;
import java.nio.file.FileSystem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Parquet source files, with their footers cached by version. A row group is a split. */
public final class ParquetFormat implements TableFormat {
  private static final long BYTES_PER_CHUNK = 150;
  private static final long MAX_CACHED_CHUNKS = 500_000;

  private final FileSystem fileSystem;
  private final BufferPool buffers = new BufferPool();
  private final Cache<SourceFile, Footer> footers =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_CHUNKS)
          .<SourceFile, Footer>weigher(
              (file, footer) -> (footer.rowGroups().size() + 2) * (footer.fields().size() + 1))
          .build();

  public ParquetFormat(FileSystem fileSystem) {
    this.fileSystem = fileSystem;
  }

  /** Footers and idle page buffers each get at most half of this. */
  public void setCacheLimit(long bytes) {
    long chunks = Math.min(MAX_CACHED_CHUNKS, bytes / 2 / BYTES_PER_CHUNK);
    footers.policy().eviction().orElseThrow().setMaximum(chunks);
    buffers.setLimit(bytes / 2);
  }

  @Override
  public List<Column> inferColumns(List<SourceFile> files) {
    Map<String, Column> columns = new LinkedHashMap<>();
    // Writers give any type to a column of nothing but NULLs, so that says nothing of the others.
    Map<String, Boolean> hasValues = new HashMap<>();
    for (SourceFile file : files) {
      Footer footer = footer(file);
      refuseUnreadable(file, footer);
      for (int i = 0; i < footer.fields().size(); i++) {
        ColumnType stored = Objects.requireNonNull(footer.fields().get(i).type());
        String name = footer.names().names().get(i);
        String key = ColumnNames.fold(name);
        Column known = columns.putIfAbsent(key, new Column(name, stored.type()));
        if (mayHaveValue(footer, i)) {
          boolean unifies = hasValues.put(key, true) != null;
          if (known != null) {
            columns.put(
                key,
                new Column(
                    known.name(),
                    unifies ? Conversions.unify(known.type(), stored.type()) : stored.type()));
          }
        }
      }
    }
    if (columns.isEmpty()) {
      throw ErrorCode.NOT_SUPPORTED.error(files.get(0).location() + " has no columns");
    }
    return List.copyOf(columns.values());
  }

  /** Leaving them out would make SELECT * lose them without a word. */
  private static void refuseUnreadable(SourceFile file, Footer footer) {
    List<String> unreadable = new ArrayList<>();
    for (int i = 0; i < footer.fields().size(); i++) {
      if (footer.fields().get(i).type() == null) {
        unreadable.add('"' + footer.names().names().get(i) + '"');
      }
    }
    if (!unreadable.isEmpty()) {
      throw ErrorCode.NOT_SUPPORTED.error(
          file.location()
              + " has columns that cannot be read, such as lists, maps and structs: "
              + String.join(", ", unreadable)
              + ". Declare the flat columns in CREATE EXTERNAL TABLE, and those will be read");
    }
  }

  private static boolean mayHaveValue(Footer footer, int field) {
    return footer.rowGroups().stream()
        .anyMatch(group -> group.chunks().get(field).bounds().mayHaveValue());
  }

  @Override
  public List<Split> splits(SourceFile file, FileScan scan) {
    FileColumns columns = FileColumns.byName(footer(file), scan.table());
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
  public TableStatistics statistics(SourceFile file, List<Column> table) {
    FileColumns columns = FileColumns.byName(footer(file), table);
    List<TableStatistics> groups = new ArrayList<>();
    for (Footer.RowGroup group : columns.footer().rowGroups()) {
      List<ColumnStatistics> chunks = new ArrayList<>();
      for (int i = 0; i < table.size(); i++) {
        long distinct = columns.isMissing(i) ? 1 : columns.chunk(group, i).distinct();
        chunks.add(new ColumnStatistics(columns.bounds(group, i), distinct));
      }
      groups.add(new TableStatistics(group.rows(), chunks));
    }
    return Estimates.combine(groups, table.size());
  }

  private Footer footer(SourceFile file) {
    return footers.get(
        file,
        key -> {
          try (RangedFile opened = open(key)) {
            return Footer.read(opened);
          }
        });
  }

  private RangedFile open(SourceFile file) {
    return RangedFile.open(fileSystem.getPath(file.location()), file.version());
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
    public Cursor<Chunk> open() {
      return new RowGroupCursor(
          ParquetFormat.this.open(file),
          columns,
          group,
          scan.constraints(),
          buffers,
          scan.execution());
    }
  }
}
