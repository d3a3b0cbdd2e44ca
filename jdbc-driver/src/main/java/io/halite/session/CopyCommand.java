package io.halite.session;

import io.halite.catalog.Lease;
import io.halite.error.ErrorCode;
import io.halite.session.result.Columns;
import io.halite.session.result.Result;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.statement.Statement;
import io.halite.storage.export.Export;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.Locations;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** COPY TO. Its query runs as any other does, with the plan cache, the indexes and the history. */
final class CopyCommand {
  private static final List<Column> COLUMNS =
      List.of(Columns.count("row_count"), Columns.text("target"));

  private CopyCommand() {}

  static Result run(Request request, Queries queries, Statement.Copy copy) {
    Database database = request.database();
    Path target = resolve(database.folder(), copy.target());
    Export export;
    try (Lease lease = request.catalog().lease()) {
      AnalyzedQuery query = queries.analyze(copy.query(), lease.version());
      checkTarget(database, target);
      export =
          new Export(
              target,
              query.columns(),
              copy.options(),
              copy.partitionBy(),
              request.settings().timeZone());
      for (TableName name : query.tables()) {
        lease.version().table(name).ifPresent(table -> checkNotRead(database, table, target));
      }
    }
    String sql = copy.sql();
    if (!export.order().isEmpty()) {
      sql =
          "SELECT * FROM ("
              + sql
              + ") ORDER BY "
              + export.order().stream()
                  .map(column -> Integer.toString(column + 1))
                  .collect(Collectors.joining(", "));
    }
    try (Result rows = Dispatcher.run(request.withSql(sql))) {
      if (!rows.columns().stream().map(Column::type).toList().equals(export.types())) {
        throw ErrorCode.CONCURRENT_CHANGE.error(
            "A table or view was replaced as COPY began; run the statement again");
      }
      long count = export.write(rows.batches(), request.execution());
      return Result.of(COLUMNS, List.of(Result.row(count, target.toString())));
    }
  }

  /** With links followed, so that the checks see the file that would be replaced. */
  private static Path resolve(Path database, String written) {
    if (Locations.isUrl(written)) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "COPY writes only to a path on this machine, not to a URL");
    }
    Path path;
    try {
      path = database.getFileSystem().getPath(written).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw ErrorCode.INVALID_ARGUMENT.error("COPY's target is not a path: " + e.getReason(), e);
    }
    Path parent = path.getParent();
    if (written.isBlank() || parent == null) {
      throw ErrorCode.INVALID_ARGUMENT.error("COPY TO names no file");
    }
    try {
      return Files.exists(path, LinkOption.NOFOLLOW_LINKS)
          ? path.toRealPath()
          : parent.toRealPath().resolve(path.getFileName());
    } catch (IOException e) {
      throw FileErrors.failed("write", path, e);
    }
  }

  private static void checkTarget(Database database, Path target) {
    for (Path inner = target; inner != null; inner = inner.getParent()) {
      if (Locations.isDatabaseEntry(inner)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            inner
                + " belongs to a database, as every name in its folder that starts with _ does;"
                + " COPY to another place");
      }
      if (isSameFile(inner, database.folder())) {
        database.catalog().checkWritable();
      }
    }
  }

  private static void checkNotRead(Database database, ExternalTable table, Path target) {
    if (!Files.exists(target)) {
      return;
    }
    for (SourceFile file : database.storage().list(table, database.catalog().current())) {
      if (!Locations.isUrl(file.location())
          && isSameFile(target, target.resolve(file.location()))) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            target
                + " is a file of the table \""
                + table.name()
                + "\", which the query reads; COPY to another file");
      }
    }
  }

  private static boolean isSameFile(Path left, Path right) {
    try {
      return Files.exists(left) && Files.exists(right) && Files.isSameFile(left, right);
    } catch (IOException e) {
      throw FileErrors.failed("read", right, e);
    }
  }
}
