package io.halite.session;

import static io.halite.session.result.Columns.text;
import static java.util.stream.Collectors.joining;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.TextForms;
import io.halite.model.ModelJson;
import io.halite.session.result.Result;
import io.halite.sql.TableLookup;
import io.halite.sql.statement.Statement.Listing;
import io.halite.sql.statement.Statement.ShowCreateRelation;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import io.halite.table.Relation;
import io.halite.table.TableName;
import io.halite.table.View;
import java.nio.file.Path;
import java.util.List;

/** SHOW and DESCRIBE. */
final class ShowCommands {
  private ShowCommands() {}

  static Result list(Request request, Listing listing) {
    CatalogVersion version = request.catalog().current();
    return switch (listing) {
      case TABLES -> SystemTable.TABLES.read(request, version, CatalogRows.LISTED_TABLE_COLUMNS);
      case MODELS -> SystemTable.MODELS.read(request, version);
      case INDEXES -> SystemTable.INDEXES.read(request, version);
      case USERS -> SystemTable.USERS.read(request, version);
      case GROUPS -> SystemTable.USER_GROUPS.read(request, version);
      case GRANTS -> SystemTable.GRANTS.read(request, version);
      case FILTERS -> SystemTable.ROW_FILTERS.read(request, version);
      case SCHEMAS ->
          Result.of(
              List.of(text("schema_name")),
              request.session().schemas().stream().map(List::of).toList());
    };
  }

  static Result describe(Request request, TableName name) {
    TableLookup tables = request.session().tables(request.catalog().current(), name.schema());
    return Result.of(
        List.of(text("column_name"), text("column_type")),
        Namespace.columns(tables, name).stream()
            .map(column -> List.of(column.name(), column.type().toString()))
            .toList());
  }

  /** The JSON form, which CREATE MODEL FROM reads back. */
  static Result model(CatalogVersion version, String name) {
    return definition(ModelJson.write(version.requireModel(name).definition()));
  }

  static Result relation(CatalogVersion version, ShowCreateRelation statement, Path folder) {
    Relation relation = RelationCommands.require(version, statement.name(), statement.kind());
    if (relation instanceof View view) {
      return definition("CREATE VIEW " + view.name().toSql() + " AS " + view.sql());
    }
    ExternalTable table = (ExternalTable) relation;
    String columns =
        table.columns().stream()
            .map(column -> Names.quote(column.name()) + " " + column.type())
            .collect(joining(",\n  ", " (\n  ", ")\n"));
    String options =
        table.options().entrySet().stream()
            .map(
                option -> Names.quote(option.getKey()) + " " + TextForms.literal(option.getValue()))
            .collect(joining(", ", " OPTIONS (", ")"));
    return definition(
        "CREATE EXTERNAL TABLE "
            + table.name().toSql()
            + columns
            + "STORED AS "
            + table.format()
            + " LOCATION "
            + TextForms.literal(table.fullLocation(folder))
            + (table.options().isEmpty() ? "" : options));
  }

  private static Result definition(String text) {
    return Result.of(List.of(text("definition")), List.of(List.of(text)));
  }
}
