package io.halite.session;

import static java.util.stream.Collectors.toSet;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.sql.statement.Statement.CreateSchema;
import io.halite.sql.statement.Statement.DropSchema;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.table.Names;
import io.halite.table.Relation;
import io.halite.table.TableName;
import java.util.Set;

/** CREATE and DROP SCHEMA, as edits of a catalog version. */
final class SchemaCommands {
  private SchemaCommands() {}

  static CatalogVersion create(CatalogVersion version, CreateSchema statement) {
    return keepsExisting(version, statement) ? version : version.withSchema(statement.name());
  }

  /** Refuses a name that is taken, and tells whether IF NOT EXISTS leaves nothing to do. */
  static boolean keepsExisting(CatalogVersion version, CreateSchema statement) {
    String name = statement.name();
    if (version.schema(name).isEmpty() && !SystemTable.ownsSchema(name)) {
      return false;
    }
    if (statement.ifExists() == IfExists.FAIL) {
      throw ErrorCode.DUPLICATE_SCHEMA.error("Schema " + Names.quote(name) + " exists already");
    }
    return true;
  }

  static CatalogVersion drop(CatalogVersion version, DropSchema statement) {
    String name = statement.name();
    if (SystemTable.ownsSchema(name) || Names.same(name, TableName.DEFAULT_SCHEMA)) {
      throw ErrorCode.DEPENDENT_OBJECTS.error(
          "Schema " + Names.quote(name) + " is part of every database, and cannot be dropped");
    }
    if (statement.ifExists() && version.schema(name).isEmpty()) {
      return version;
    }
    String schema = version.requireSchema(name);
    CatalogVersion rest = version;
    if (statement.cascade()) {
      Set<TableName> held =
          version.relations().stream()
              .map(Relation::name)
              .filter(relation -> Names.same(relation.schema(), schema))
              .collect(toSet());
      rest = Dependents.of(version, held).dropFrom(version);
      for (TableName relation : held) {
        rest = rest.withoutRelation(relation);
      }
    }
    return rest.withoutSchema(schema);
  }
}
