package io.halite.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.storage.file.SourceFile;
import io.halite.storage.kept.KeptSource;
import io.halite.storage.scan.Estimates;
import io.halite.storage.scan.TableReader;
import io.halite.storage.scan.TableStatistics;
import io.halite.table.ExternalTable;
import java.util.ArrayList;
import java.util.List;

/** The statistics of some of a table's files, worked out once for each list of them. */
final class StatisticsCache {
  private final Readers readers;

  /** By the identity of a list of files, and only for as long as someone holds that list. */
  private final Cache<List<SourceFile>, Measured> measured =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private record Measured(ExternalTable table, TableStatistics statistics) {}

  StatisticsCache(Readers readers) {
    this.readers = readers;
  }

  TableStatistics of(ExternalTable table, List<SourceFile> files) {
    Measured known = measured.getIfPresent(files);
    if (known == null || !known.table.equals(table)) {
      known = new Measured(table, measure(table, files));
      measured.put(files, known);
    }
    return known.statistics;
  }

  private TableStatistics measure(ExternalTable table, List<SourceFile> files) {
    if (table.format().isKept()) {
      return KeptSource.statistics(table, files, this::of);
    }
    TableReader reader = readers.of(table);
    List<TableStatistics> parts = new ArrayList<>();
    for (SourceFile file : files) {
      PathValues constants = new PathValues(file, table.columns());
      parts.add(constants.addTo(reader.statistics(file, table.columns())));
    }
    return Estimates.combine(parts, table.columns().size() + 1);
  }
}
