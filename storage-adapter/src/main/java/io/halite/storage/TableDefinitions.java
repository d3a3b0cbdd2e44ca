package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.storage.file.Pinning;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.ManagedTables;
import io.halite.storage.scan.Inferred;
import io.halite.storage.scan.TableFormat;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import io.halite.table.Roots;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks at a table's files or its system, to settle what CREATE and REFRESH TABLE will store. */
public final class TableDefinitions {
  private final Path folder;
  private final Sources sources;
  private final Listings listings;
  private final Readers readers;
  private final StatisticsCache statistics;

  TableDefinitions(
      Path folder,
      Sources sources,
      Listings listings,
      Readers readers,
      StatisticsCache statistics) {
    this.folder = folder;
    this.sources = sources;
    this.listings = listings;
    this.readers = readers;
    this.statistics = statistics;
  }

  /** Checks the options and the location of a table whose columns were declared. */
  public void validate(ExternalTable table) {
    readers.of(table);
    listings.list(table);
  }

  /** The columns and options to store for a table as it was declared, perhaps with no columns. */
  public Inferred infer(ExternalTable declared, Execution execution) {
    if (declared.format().isManaged()) {
      ExternalTable defined = sources.tables(declared.format()).define(declared);
      return new Inferred(defined.columns(), defined.options());
    }
    return declared.columns().isEmpty()
        ? infer(declared.format(), declared.location(), declared.options(), execution)
        : new Inferred(declared.columns(), declared.options());
  }

  Inferred infer(
      FileFormat format, String location, Map<String, String> options, Execution execution) {
    TableFormat reader = readers.format(format, options);
    List<SourceFile> files = listings.list(format, location);
    if (files.isEmpty()) {
      throw ErrorCode.UNDEFINED_FILE.error(
          "there is no "
              + format
              + " file in "
              + Locations.toAbsolute(location, folder)
              + "; check STORED AS, add a file, or declare the table's columns");
    }
    Inferred own = reader.infer(files, execution);
    Map<String, String> settled = new HashMap<>(options);
    settled.putAll(own.options());
    return new Inferred(PathValues.addColumns(own.columns(), files), settled);
  }

  /**
   * The table with today's files as its pinned list, if its options ask for one. CREATE and REFRESH
   * TABLE commit this. A file that is still being written is refused.
   */
  public ExternalTable pin(ExternalTable table) {
    if (!Pinning.isWanted(table.options())) {
      return table;
    }
    List<SourceFile> files = listings.list(table.format(), table.location());
    if (table.format() == FileFormat.PARQUET || table.format() == FileFormat.ORC) {
      statistics.of(table, files);
    }
    return table.withPinned(Pinning.pin(files, folder));
  }

  /** The table with today's columns if another system manages it, and otherwise as pinned now. */
  public ExternalTable refresh(ExternalTable table) {
    if (!table.format().isManaged()) {
      return pin(table);
    }
    ExternalTable bare =
        new ExternalTable(table.name(), table.format(), table.location(), Map.of(), List.of());
    return sources
        .tables(table.format())
        .define(bare.withRoots(table.roots()))
        .withRoots(table.roots());
  }

  /** See {@link ManagedTables#defineAll}. */
  public List<ManagedTables.Found> defineAll(
      FileFormat system,
      String schema,
      String address,
      @Nullable Roots roots,
      Predicate<String> wanted) {
    return sources.tables(system).defineAll(schema, address, roots, wanted);
  }
}
