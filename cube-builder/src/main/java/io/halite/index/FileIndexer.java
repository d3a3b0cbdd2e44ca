package io.halite.index;

import com.google.common.collect.Lists;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.plan.Split;
import io.halite.segment.BloomIndex;
import io.halite.segment.BloomIndex.Filter;
import io.halite.segment.BloomIndex.IndexedFile;
import io.halite.storage.Storage;
import io.halite.storage.bloom.FilterSizes;
import io.halite.storage.bloomindex.IndexedColumns;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads source files on all cores, a row group to a thread, and writes their filters. */
final class FileIndexer {
  /** Footers are held for this many files at a time. */
  private static final int FILES_AT_ONCE = 128;

  /** The rows of one filter, and the other columns whose values may not be valid. */
  private record Unit(List<Split> splits, List<Integer> converted) {}

  private record Opened(FileVersion version, List<Unit> units) {}

  private final Storage storage;
  private final ExternalTable table;
  private final int column;
  private final FilterSizes sizes;
  private final Execution execution;

  FileIndexer(Storage storage, ExternalTable table, BloomIndex index, Execution execution) {
    this.storage = storage;
    this.execution = execution;
    sizes = new FilterSizes(index.fpp());
    Column indexed = IndexedColumns.columnOf(index);
    List<Column> columns = new ArrayList<>(table.columns());
    if (!columns.contains(indexed)) {
      columns.add(indexed);
    }
    column = columns.indexOf(indexed);
    this.table =
        new ExternalTable(table.name(), table.format(), table.location(), table.options(), columns);
  }

  List<IndexedFile> index(List<SourceFile> files, PartWriter writer) {
    List<IndexedFile> indexed = new ArrayList<>();
    for (List<SourceFile> some : Lists.partition(files, FILES_AT_ONCE)) {
      List<Opened> opened = Parallel.map(execution, some, this::open);
      List<@Nullable Filter> filters =
          make(opened.stream().flatMap(file -> file.units.stream()).toList(), writer);
      int first = 0;
      for (Opened file : opened) {
        List<Filter> own =
            filters.subList(first, first + file.units.size()).stream()
                .filter(Objects::nonNull)
                .toList();
        indexed.add(
            new IndexedFile(file.version, own.size() == file.units.size() ? own : List.of()));
        first += file.units.size();
      }
    }
    return indexed;
  }

  private Opened open(SourceFile file) {
    List<Integer> converted = new ArrayList<>(storage.convertedColumns(table, file));
    converted.removeIf(other -> other == column);
    List<Integer> read = new ArrayList<>(converted);
    read.add(column);
    read.sort(null);
    List<Split> splits = storage.source(table, List.of(file)).splits(read, Map.of(), execution);
    return new Opened(
        storage.sealed(file, execution).version(),
        table.format() == FileFormat.PARQUET
            ? splits.stream().map(split -> new Unit(List.of(split), converted)).toList()
            : List.of(new Unit(splits, converted)));
  }

  private List<@Nullable Filter> make(List<Unit> units, PartWriter writer) {
    @Nullable Filter[] filters = new Filter[units.size()];
    Parallel.work(
        execution,
        execution.threads(),
        units.size(),
        tasks -> {
          try (FilterMaker maker = new FilterMaker(column, sizes, execution)) {
            for (int i = tasks.nextTask(); i >= 0; i = tasks.nextTask()) {
              filters[i] = maker.make(units.get(i).splits, units.get(i).converted, writer);
            }
          }
        });
    return Arrays.asList(filters);
  }
}
