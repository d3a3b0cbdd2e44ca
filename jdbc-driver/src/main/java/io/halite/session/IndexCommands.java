package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;

import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.catalog.Workspace;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.index.IndexBuilder;
import io.halite.index.IndexBuilder.Built;
import io.halite.segment.BloomIndex;
import io.halite.session.result.Columns;
import io.halite.session.result.Result;
import io.halite.sql.statement.Statement.CreateIndex;
import io.halite.sql.statement.Statement.DropIndex;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.sql.statement.Statement.RelationKind;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** CREATE, BUILD and DROP INDEX. Files are read before the commit, and hold up no other writer. */
final class IndexCommands {
  private static final List<Column> COLUMNS =
      List.of(
          text("index_name"),
          count("files_read"),
          count("files_kept"),
          count("bytes"),
          Columns.elapsed());

  private static final int MOST_ATTEMPTS = 4;

  private IndexCommands() {}

  static void create(Request request, CreateIndex statement) {
    buildAndCommit(request, statement.name(), version -> define(version, statement));
  }

  static Result build(Request request, String name) {
    Built built =
        Objects.requireNonNull(
            buildAndCommit(request, name, version -> version.requireIndex(name)));
    return Result.of(
        COLUMNS,
        List.of(
            Result.row(
                built.index().name(),
                built.filesRead(),
                built.filesKept(),
                IndexRows.bytes(built.index()),
                Columns.milliseconds(System.nanoTime() - request.startNanos()))));
  }

  static CatalogVersion drop(CatalogVersion version, DropIndex statement) {
    return statement.ifExists() && version.index(statement.name()).isEmpty()
        ? version
        : version.withoutIndex(version.requireIndex(statement.name()).name());
  }

  /**
   * Starts again if the index or its table changes meanwhile.
   *
   * @param wanted the index to build in a version, or null if there is nothing to do
   */
  private static @Nullable Built buildAndCommit(
      Request request, String name, Function<CatalogVersion, @Nullable BloomIndex> wanted) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      try (Workspace workspace = request.catalog().newWorkspace(name);
          Lease lease = request.catalog().lease()) {
        BloomIndex index = wanted.apply(lease.version());
        if (index == null) {
          return null;
        }
        ExternalTable table = table(lease.version(), index.table());
        Storage storage = request.database().storage();
        List<SourceFile> files = storage.list(table, lease.version());
        Built built =
            request
                .execution()
                .scoped(
                    scope -> IndexBuilder.build(index, table, files, storage, workspace, scope));
        request.execution().checkCancelled();
        CatalogVersion committed =
            request
                .catalog()
                .commit(
                    latest ->
                        index.equals(wanted.apply(latest))
                                && BloomIndex.holdsAcross(table, table(latest, index.table()))
                            ? latest.withIndex(built.index())
                            : latest);
        if (committed.index(name).filter(built.index()::equals).isPresent()) {
          return built;
        }
      }
    }
    throw ErrorCode.CONCURRENT_CHANGE.error(
        "Index " + Names.quote(name) + " or its table keeps changing; run the statement again");
  }

  private static ExternalTable table(CatalogVersion version, TableName name) {
    RelationCommands.checkNotSystem(name);
    return (ExternalTable) RelationCommands.require(version, name, RelationKind.TABLE);
  }

  private static @Nullable BloomIndex define(CatalogVersion version, CreateIndex statement) {
    if (version.index(statement.name()).isPresent()) {
      if (statement.ifExists() == IfExists.KEEP) {
        return null;
      }
      throw ErrorCode.DUPLICATE_OBJECT.error(
          "An index named "
              + Names.quote(statement.name())
              + " exists already; BUILD INDEX brings it up to date, and DROP INDEX removes it");
    }
    ExternalTable table = table(version, statement.table());
    List<String> path = new ArrayList<>();
    DataType type = DataType.struct(table.columns());
    for (String name : statement.column()) {
      Column member =
          member(type, name, path.isEmpty() ? table.name().toString() : String.join(".", path));
      path.add(member.name());
      type = member.type();
    }
    String column = Names.quote(String.join(".", path));
    if (type.isNested() || type.kind() == TypeKind.INTERVAL) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "Cannot index "
              + column
              + ", which is "
              + type
              + "; a Bloom index is on a column or a struct's field that holds a number, text,"
              + " bytes, a boolean or a time");
    }
    if (path.size() > 1 && table.format() != FileFormat.PARQUET) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "Cannot index " + column + ": a struct's field can be indexed only in a PARQUET table");
    }
    for (BloomIndex other : version.indexes()) {
      if (other.table().equals(table.name()) && other.column().equals(path)) {
        throw ErrorCode.DUPLICATE_OBJECT.error(
            column + " has the index " + Names.quote(other.name()) + " already; drop that first");
      }
    }
    return new BloomIndex(
        statement.name(),
        table.name(),
        path,
        type,
        statement.fpp(),
        List.of(),
        statement.advised());
  }

  private static Column member(DataType owner, String name, String ownerName) {
    if (owner.kind() != TypeKind.STRUCT) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "Cannot index a field of "
              + Names.quote(ownerName)
              + ", which is "
              + owner
              + " and not a struct");
    }
    return owner.members().stream()
        .filter(member -> Names.same(member.name(), name))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.UNDEFINED_COLUMN.error(
                    Names.quote(ownerName)
                        + " has no column "
                        + Names.quote(name)
                        + NearMiss.hint(
                            name, owner.members().stream().map(Column::name).toList())));
  }
}
