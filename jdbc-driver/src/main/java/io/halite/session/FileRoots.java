package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import io.halite.table.Roots;
import io.halite.table.TableName;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the files that an admin's statements name under the roots of their session. */
record FileRoots(Roots roots) {
  /** Null for the program that opened the folder, which may name any file. */
  static @Nullable Roots of(Session session) {
    Identity identity = session.identity();
    return identity == null ? null : identity.roots().roots();
  }

  /** A file to read or write, as the statement gives it. */
  void checkFile(String written, Path database) {
    Path path;
    try {
      path = database.getFileSystem().getPath(written).toAbsolutePath();
    } catch (InvalidPathException invalid) {
      throw ErrorCode.INVALID_ARGUMENT.error("Not a path: " + invalid.getReason(), invalid);
    }
    // A statement may take ".." for the name before it, or leave that to the system.
    check(Stream.of(path.toString(), path.normalize().toString()), written, database);
  }

  /** A folder to write in, which may be a URL. */
  void checkFolder(String written, Path database) {
    if (Locations.isUrl(written)) {
      check(Stream.of(written), written, database);
    } else {
      checkFile(written, database);
    }
  }

  /** A table's location, and then each file that it finds, which a link may have led to. */
  void checkLocation(FileFormat format, String written, Database database) {
    Path folder = database.folder();
    String stored = Locations.toStored(written, folder);
    check(Stream.of(Locations.toAbsolute(stored, folder)), written, folder);
    if (!Locations.isUrl(stored) && !format.isKept() && !format.isManaged()) {
      ExternalTable table =
          new ExternalTable(TableName.of(""), format, stored, Map.of(), List.of());
      check(database.storage().list(table).stream().map(SourceFile::location), written, folder);
    }
  }

  /**
   * Ties the tables that an edit has defined to these roots. A new link, or the system that manages
   * a table, may later lead to other files.
   */
  CatalogVersion confine(CatalogVersion before, CatalogVersion after) {
    CatalogVersion confined = after;
    for (ExternalTable table : after.tables()) {
      if (!before.has(table) && !table.format().isKept()) {
        confined = confined.withRelation(table.withRoots(roots));
      }
    }
    return confined;
  }

  /** The answer is the same whether or not a file outside exists. */
  private void check(Stream<String> locations, String written, Path database) {
    if (!locations.allMatch(roots.holder(database.getFileSystem()))) {
      throw ErrorCode.PERMISSION_DENIED.error(
          "Permission denied: '"
              + written
              + "' leads to files that this connection may not name. It may name "
              + (roots.folders().isEmpty()
                  ? "none on this machine; start a server with --root FOLDER to allow that folder's"
                  : "those under "
                      + String.join(" and ", roots.folders())
                      + ", but not a database's own"));
    }
  }
}
