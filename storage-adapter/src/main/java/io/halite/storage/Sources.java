package io.halite.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ascii;
import io.halite.engine.exec.Execution;
import io.halite.error.HaliteException;
import io.halite.storage.connector.Connector;
import io.halite.storage.connector.Connectors;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.Lister;
import io.halite.storage.file.Listing;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.RemoteListing;
import io.halite.storage.file.SingleFiles;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.FormatConnector;
import io.halite.storage.lake.ManagedTables;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.lake.TableConnector;
import io.halite.storage.scan.TableFormat;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import java.nio.file.FileSystem;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connectors that one database has opened, and the files that they ask it for. */
final class Sources implements SourceFiles, AutoCloseable {
  private static final int MAX_FOLDERS = 100_000;

  private final FileSystem fileSystem;
  private final TableFormat parquet;
  private final Confinement confinement;
  private final Map<FileFormat, TableFormat> formats = new ConcurrentHashMap<>();
  private final Map<FileFormat, ManagedTables> systems = new ConcurrentHashMap<>();
  private final Cache<String, Lister> folders =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_FOLDERS).softValues().build();

  Sources(FileSystem fileSystem, TableFormat parquet, Confinement confinement) {
    this.fileSystem = fileSystem;
    this.parquet = parquet;
    this.confinement = confinement;
  }

  @Override
  public List<SourceFile> list(String folder) {
    Lister lister =
        folders.get(
            folder,
            absent ->
                Locations.isUrl(folder)
                    ? new RemoteListing(folder, name -> false, /* asWritten= */ false)
                    : new Listing(fileSystem, folder, name -> false));
    try {
      return lister.files(Execution.singleThreaded());
    } catch (HaliteException e) {
      if (FileErrors.isGone(e)) {
        return List.of();
      }
      throw e;
    }
  }

  @Override
  public List<String> names(String folder) {
    return SingleFiles.names(fileSystem, folder);
  }

  @Override
  public @Nullable SourceFile find(String location) {
    return SingleFiles.find(fileSystem, location);
  }

  @Override
  public Consumer<String> guard(ExternalTable table) {
    return confinement.guard(table);
  }

  @Override
  public RangedFile open(SourceFile file) {
    return RangedFile.open(fileSystem, file);
  }

  @Override
  public TableFormat format(FileFormat format) {
    return format == FileFormat.PARQUET
        ? parquet
        : formats.computeIfAbsent(format, key -> connector(FormatConnector.class, key).open(this));
  }

  @Override
  public ManagedTables tables(FileFormat format) {
    return systems.computeIfAbsent(format, key -> connector(TableConnector.class, key).open(this));
  }

  @Override
  public void close() {
    systems.values().forEach(ManagedTables::close);
    systems.clear();
    formats.clear();
    folders.invalidateAll();
  }

  private static <T extends Connector> T connector(Class<T> kind, FileFormat format) {
    return Connectors.require(
        kind, Ascii.toLowerCase(format.name()), "reading " + format + " tables");
  }
}
