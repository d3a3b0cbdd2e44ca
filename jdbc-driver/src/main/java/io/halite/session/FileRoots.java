package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.error.ErrorCode;
import io.halite.storage.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import io.halite.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folders under which an admin's statements may name files. */
record FileRoots(List<Path> roots) {
  /** Other schemes, such as file and those of embedded databases, may open this machine's files. */
  private static final Pattern ANOTHER_MACHINE =
      Pattern.compile(
          "(?i)(s3[an]?|gs|abfss?|wasbs?|s?webhdfs|hdfs|https?|thrift|kafka|jdbc:(postgresql|mysql|mariadb|sqlserver|db2|redshift|snowflake|trino|clickhouse))://|jdbc:oracle:thin:");

  /** A file to read or write, as the statement gives it. */
  void checkFile(String written, Path database) {
    Path path = parse(written, database).toAbsolutePath();
    // A statement may take ".." for the name before it, or leave that to the system.
    check(path, written);
    check(path.normalize(), written);
  }

  /** A table's location, and then each file that it finds, which a link may have led to. */
  void checkLocation(FileFormat format, String written, Database database) {
    if (Locations.isUrl(written)) {
      if (!ANOTHER_MACHINE.matcher(written).lookingAt()) {
        throw ErrorCode.PERMISSION_DENIED.error(
            "Permission denied: this connection cannot name that kind of URL; give a path under its roots, or create the table from a program that opens the folder");
      }
      return;
    }
    String stored = Locations.toStored(written, Path.of(""), database.folder());
    check(parse(Locations.toAbsolute(stored, database.folder()), database.folder()), written);
    ExternalTable table = new ExternalTable(TableName.of(""), format, stored, Map.of(), List.of());
    for (SourceFile file : database.storage().list(table)) {
      check(database.folder().resolve(file.location()), written);
    }
  }

  private static Path parse(String written, Path database) {
    try {
      return database.getFileSystem().getPath(written);
    } catch (InvalidPathException invalid) {
      throw ErrorCode.INVALID_ARGUMENT.error("Not a path: " + invalid.getReason(), invalid);
    }
  }

  /** The answer is the same whether or not a file outside exists. */
  private void check(Path path, String written) {
    Path real = real(path);
    if (real == null
        || roots.stream()
            .map(root -> real(root.toAbsolutePath()))
            .noneMatch(root -> root != null && real.startsWith(root))) {
      throw ErrorCode.PERMISSION_DENIED.error(
          "Permission denied: '"
              + written
              + "' leads outside the folders in which this connection may name files"
              + (roots.isEmpty() ? ", of which there are none" : ": " + roots));
    }
    for (Path inner = real; inner != null; inner = inner.getParent()) {
      if (Catalog.isOwnEntry(inner)) {
        throw ErrorCode.PERMISSION_DENIED.error(
            "Permission denied: '" + written + "' leads to a database's own files");
      }
    }
  }

  /** With links followed in the part that exists; null if there is no telling where it leads. */
  private static @Nullable Path real(Path path) {
    Path existing = path;
    int names = path.getNameCount();
    while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      if (existing.endsWith("..")) {
        return null;
      }
      existing = existing.getParent();
    }
    try {
      return existing == null
          ? null
          : existing.getNameCount() == names
              ? existing.toRealPath()
              : existing.toRealPath().resolve(path.subpath(existing.getNameCount(), names));
    } catch (IOException brokenLink) {
      return null;
    }
  }
}
