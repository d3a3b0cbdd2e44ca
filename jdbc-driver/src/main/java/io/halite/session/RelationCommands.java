package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.segment.KeptRows;
import io.halite.sql.TableLookup;
import io.halite.sql.statement.Statement.CreateTable;
import io.halite.sql.statement.Statement.CreateView;
import io.halite.sql.statement.Statement.DropRelation;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.sql.statement.Statement.RelationKind;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.storage.scan.Inferred;
import io.halite.table.ExternalTable;
import io.halite.table.Locations;
import io.halite.table.Names;
import io.halite.table.PinnedFiles;
import io.halite.table.Relation;
import io.halite.table.Roots;
import io.halite.table.TableName;
import io.halite.table.View;
import io.halite.type.Column;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** CREATE, REFRESH and DROP for tables and views. */
final class RelationCommands {
  private RelationCommands() {}

  /** Reads the files, and gives the edit to commit. */
  static UnaryOperator<CatalogVersion> createTable(
      Database database,
      CatalogVersion base,
      CreateTable statement,
      @Nullable Roots roots,
      Execution execution) {
    TableName name = statement.name();
    if (keepsExisting(base, statement)) {
      return UnaryOperator.identity();
    }
    String movable = Locations.toStored(statement.location(), database.folder());
    String location = Locations.toAbsolute(movable, database.folder());
    // A managed table names its files by absolute paths, so it does not move with the folder.
    String stored = statement.format().isManaged() ? location : movable;
    Inferred inferred =
        database
            .storage()
            .definitions()
            .infer(
                new ExternalTable(
                        name,
                        statement.format(),
                        location,
                        statement.options(),
                        statement.columns())
                    .withRoots(roots),
                execution);
    List<Column> columns = inferred.columns();
    ExternalTable table =
        new ExternalTable(name, statement.format(), stored, inferred.options(), columns);
    database.storage().definitions().validate(table.withRoots(roots));
    PinnedFiles pinned = database.storage().definitions().pin(table).pinned();
    return version ->
        keepsExisting(version, statement)
            ? version
            : version.withRelation(
                new ExternalTable(
                        spelt(version, name), table.format(), stored, table.options(), columns)
                    .withPinned(pinned));
  }

  /** Lists a pinned table's files or a managed one's columns, and gives the edit to commit. */
  static UnaryOperator<CatalogVersion> refreshTable(Database database, TableName name) {
    checkNotSystem(name);
    ExternalTable table =
        (ExternalTable) require(database.catalog().current(), name, RelationKind.TABLE);
    ExternalTable refreshed = database.storage().definitions().refresh(table);
    return version -> {
      ExternalTable latest = (ExternalTable) require(version, name, RelationKind.TABLE);
      if (latest.equals(table)) {
        return version.withRelation(refreshed);
      }
      // Someone else has replaced or refreshed it meanwhile, perhaps from an older listing.
      return version.withRelation(database.storage().definitions().refresh(latest));
    };
  }

  static CatalogVersion createView(Session session, CatalogVersion version, CreateView statement) {
    if (keepsExisting(version, statement.name(), RelationKind.VIEW, statement.ifExists())) {
      return version;
    }
    TableName name = spelt(version, statement.name());
    // Refuses a query that is not valid, or that would depend on itself.
    new QueryAnalyzer(session.tables(version, name.schema()))
        .viewColumns(new TableLookup.View(name, statement.sql()));
    return version.withRelation(
        new View(name, statement.sql(), !session.privileges(version).isAdmin()));
  }

  static CatalogVersion drop(CatalogVersion version, DropRelation statement) {
    checkNotSystem(statement.name());
    if (statement.ifExists() && version.relation(statement.name()).isEmpty()) {
      return version;
    }
    TableName name = require(version, statement.name(), statement.kind()).name();
    Set<TableName> dropped = StreamTables.withRejects(version, name);
    Dependents dependents = Dependents.of(version, dropped);
    if (!dependents.isEmpty() && !statement.cascade()) {
      throw ErrorCode.DEPENDENT_OBJECTS.error(
          "Cannot drop \""
              + name
              + "\", which is used by "
              + dependents
              + ". Add CASCADE to drop what depends on it too");
    }
    CatalogVersion rest = dependents.dropFrom(version);
    for (TableName relation : new TreeSet<>(dropped)) {
      if (statement.purge() && rest.kept().containsKey(relation)) {
        rest = rest.withKept(relation, KeptRows.empty());
      }
      rest = rest.withoutRelation(relation);
    }
    return rest;
  }

  static Relation require(CatalogVersion version, TableName name, RelationKind kind) {
    Relation relation = version.requireRelation(name);
    if (kindOf(relation) != kind) {
      throw ErrorCode.WRONG_OBJECT_TYPE.error(
          "\"" + name + "\" is a " + word(kindOf(relation)) + ", not a " + word(kind));
    }
    return relation;
  }

  static boolean keepsExisting(CatalogVersion version, CreateTable statement) {
    return keepsExisting(version, statement.name(), RelationKind.TABLE, statement.ifExists());
  }

  /** Refuses a name that cannot be used, and tells whether IF NOT EXISTS leaves nothing to do. */
  private static boolean keepsExisting(
      CatalogVersion version, TableName name, RelationKind kind, IfExists ifExists) {
    checkNotSystem(name);
    version.requireSchema(name.schema());
    Optional<Relation> existing = version.relation(name);
    if (existing.isPresent() && ifExists == IfExists.FAIL) {
      throw ErrorCode.DUPLICATE_TABLE.error(
          "A "
              + word(kindOf(existing.get()))
              + " named \""
              + name
              + "\" exists already; use CREATE OR REPLACE, or drop it");
    }
    if (existing.isPresent() && ifExists == IfExists.REPLACE) {
      require(version, name, kind);
    }
    return existing.isPresent() && ifExists == IfExists.KEEP;
  }

  static void checkNotSystem(TableName name) {
    if (SystemTable.ownsSchema(name.schema())) {
      throw ErrorCode.WRONG_OBJECT_TYPE.error(
          "Cannot change \""
              + name
              + "\": the schema "
              + Names.fold(name.schema())
              + " holds only system tables");
    }
  }

  /** With the schema as it was spelt when it was created. */
  static TableName spelt(CatalogVersion version, TableName name) {
    return new TableName(version.requireSchema(name.schema()), name.name());
  }

  private static RelationKind kindOf(Relation relation) {
    return relation instanceof View ? RelationKind.VIEW : RelationKind.TABLE;
  }

  private static String word(RelationKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
