package io.halite.connector.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Throwables;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.ManagedTables;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.scan.TableReader;
import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import io.halite.table.TableName;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/**
 * Iceberg tables. A snapshot is planned once, and after that a query only looks for a newer one.
 */
final class IcebergTables implements ManagedTables {
  private static final int MAX_TABLES = 1_000;

  /** One version of a table's metadata, as one definition of the table sees it. */
  private record Listed(
      ExternalTable table,
      SourceFile metadata,
      Snapshots snapshots,
      List<SourceFile> files,
      History history) {}

  private final SourceFiles files;
  private final Deletes deletes;
  private final Cache<TableName, Listed> listed =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TABLES).softValues().build();

  IcebergTables(SourceFiles files) {
    this.files = files;
    deletes = new Deletes(files);
  }

  @Override
  public ExternalTable define(ExternalTable declared) {
    return naming(
        declared,
        () -> {
          SourceIo io = new SourceIo(files, declared);
          SourceFile file = MetadataFiles.current(io, declared.location());
          return Definitions.define(declared, TableMetadataParser.read(io.input(file)));
        });
  }

  @Override
  public List<SourceFile> list(ExternalTable table) {
    return naming(table, () -> current(table).files);
  }

  @Override
  public TableReader reader(ExternalTable table) {
    return new IcebergReader(files, new SourceIo(files, table), deletes, Definitions.fields(table));
  }

  @Override
  public List<Compaction> compactions(ExternalTable table, Set<FileVersion> missing) {
    return naming(
        table,
        () -> {
          Listed latest = current(table);
          return latest.history.compactions(latest.snapshots, missing);
        });
  }

  private Listed current(ExternalTable table) {
    Listed known = listed.getIfPresent(table.name());
    // Through a metastore, each commit gives the same table another location.
    if (known != null && !known.table.at(table.location()).equals(table)) {
      known = null;
    }
    SourceIo io = new SourceIo(files, table);
    SourceFile file = MetadataFiles.current(io, table.location());
    if (known != null && file.equals(known.metadata)) {
      return known;
    }
    TableMetadata metadata = TableMetadataParser.read(io.input(file));
    Definitions.check(table, metadata);
    Snapshots snapshots = new Snapshots(table, metadata, io);
    Snapshot snapshot = metadata.currentSnapshot();
    // A new list even for the same files, since files that a compaction replaced may now be gone.
    Listed fresh =
        new Listed(
            table,
            file,
            snapshots,
            snapshots.files(snapshot),
            known == null ? new History() : known.history);
    listed.put(table.name(), fresh);
    return fresh;
  }

  /** The library wraps our failures in its own, and reports damage by any kind of exception. */
  private static <T> T naming(ExternalTable table, Supplier<T> work) {
    String place = "Iceberg table \"" + table.name() + "\"";
    try {
      return work.get();
    } catch (RuntimeException e) {
      for (Throwable cause : Throwables.getCausalChain(e)) {
        if (cause instanceof HaliteException known) {
          // With no cause, it says that the table is gone, which frozen history outlives.
          throw known.code() == ErrorCode.UNDEFINED_FILE ? known : known.at(place);
        }
      }
      throw ErrorCode.DATA_CORRUPTED.error(
          place
              + ": the metadata at "
              + table.location()
              + " cannot be read: "
              + Throwables.getRootCause(e).getMessage(),
          e);
    }
  }
}
