package io.halite.storage.lake;

import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.TableReader;
import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import io.halite.table.Roots;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tables whose columns and files one system keeps track of. Threads share it. */
public interface ManagedTables extends AutoCloseable {
  /** Files that were replaced by others with exactly the same rows between them. */
  record Compaction(List<SourceFile> before, List<SourceFile> after) {}

  /** One of a database's tables. If it could not be read, its columns are a guess. */
  record Found(ExternalTable table, boolean wasRead) {}

  /** The table with the options that fix its meaning, and with today's columns if it has none. */
  ExternalTable define(ExternalTable declared);

  /** Defines the tables with wanted names in the database at an address, as this schema's. */
  default List<Found> defineAll(
      String schema, String address, @Nullable Roots roots, Predicate<String> wanted) {
    throw ErrorCode.NOT_SUPPORTED.error(address + " is not a database");
  }

  /**
   * As {@code Storage.list} promises. It fails if one of the table's columns no longer means what
   * it did, or if its rows cannot be read correctly.
   */
  List<SourceFile> list(ExternalTable table);

  /** Reads the files that {@link #list} gives. */
  TableReader reader(ExternalTable table);

  /**
   * The compactions whose earlier files can still be read, newest first, as far back as any of
   * these versions was replaced.
   */
  default List<Compaction> compactions(ExternalTable table, Set<FileVersion> missing) {
    return List.of();
  }

  @Override
  default void close() {}
}
