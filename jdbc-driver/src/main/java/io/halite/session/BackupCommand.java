package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;

import io.halite.catalog.Backup;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.result.Result;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import io.halite.type.Column;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** BACKUP TO. It takes no lock but a reader's, so queries, builds and commits go on. */
final class BackupCommand {
  private static final List<Column> COLUMNS =
      List.of(
          text("folder"), count("version"), count("files"), count("bytes"), count("damaged_files"));

  private BackupCommand() {}

  static Result run(Request request, String folder) {
    Path target = target(request.database().folder(), folder);
    try (Lease lease = request.catalog().lease()) {
      Backup.Summary copied =
          Backup.write(
              request.catalog(),
              lease,
              sourcesInside(request.database(), lease.version()),
              target,
              request.execution()::checkCancelled);
      return Result.of(
          COLUMNS,
          List.of(
              Result.row(
                  target.toString(),
                  copied.version(),
                  copied.files(),
                  copied.bytes(),
                  copied.damagedFiles())));
    }
  }

  private static Path target(Path database, String folder) {
    if (folder.isBlank()) {
      throw ErrorCode.INVALID_ARGUMENT.error("BACKUP TO names no folder");
    }
    try {
      return database.getFileSystem().getPath(folder).toAbsolutePath().normalize();
    } catch (InvalidPathException invalid) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The backup's folder is not a path: " + invalid.getReason(), invalid);
    }
  }

  /** The copy's tables would look for these in the copy. */
  private static Map<Path, FileVersion> sourcesInside(Database database, CatalogVersion version) {
    Map<Path, FileVersion> sources = new TreeMap<>();
    for (ExternalTable table : version.tables()) {
      if (!table.fullLocation(database.folder()).equals(table.location())) {
        for (SourceFile file : filesOf(table, database)) {
          sources.put(database.folder().resolve(file.location()), file.version());
        }
      }
    }
    sources.keySet().removeIf(path -> !path.startsWith(database.folder()));
    return sources;
  }

  private static List<SourceFile> filesOf(ExternalTable table, Database database) {
    try {
      return database.storage().list(table);
    } catch (HaliteException failure) {
      if (failure.code() == ErrorCode.UNDEFINED_FILE) {
        return List.of();
      }
      throw failure;
    }
  }
}
