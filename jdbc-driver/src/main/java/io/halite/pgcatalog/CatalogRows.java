package io.halite.pgcatalog;

import io.halite.sql.parser.Tokens;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table of the catalog. Those of things that Halite lacks, such as keys, have none.
 */
final class CatalogRows {
  private final PgCatalog catalog;
  private final Viewpoint viewpoint;
  private final CatalogTable table;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  private interface ColumnAction {
    void accept(TableName relation, int position, Column column);
  }

  CatalogRows(PgCatalog catalog, CatalogTable table) {
    this.catalog = catalog;
    this.viewpoint = catalog.viewpoint;
    this.table = table;
  }

  List<List<@Nullable Object>> all() {
    switch (table.name().name()) {
      case "pg_database", "pg_tablespace", "character_sets" -> add();
      case "pg_namespace" ->
          schemas().forEach(name -> add("oid", catalog.schemas().oid(name), "nspname", name));
      case "schemata" -> schemas().forEach(name -> add("schema_name", name));
      case "pg_class" -> relations().forEach(this::addClass);
      case "tables" -> relations().forEach(this::addTable);
      case "pg_tables" ->
          relations(false)
              .forEach(name -> add("schemaname", name.schema(), "tablename", name.name()));
      case "pg_views" -> addViews("schemaname", "viewname", "definition");
      case "views" -> addViews("table_schema", "table_name", "view_definition");
      case "pg_attribute" -> forEachColumn(this::addAttribute);
      case "columns" -> forEachColumn(this::addColumn);
      case "pg_type" -> PgType.Use.all().forEach(this::addType);
      case "pg_roles" -> addRoles();
      case "pg_user" ->
          add(
              "usename",
              catalog.user(),
              "usesysid",
              catalog.userOid(),
              "usesuper",
              viewpoint.isAdmin());
      case "pg_settings" ->
          catalog.settings().forEach((name, value) -> add("name", name, "setting", value));
      case "pg_stat_activity" -> viewpoint.client().peers().forEach(this::addActivity);
      case "pg_get_keywords" -> Tokens.reservedWords().forEach(word -> add("word", word));
      default -> {}
    }
    return rows;
  }

  private void add(@Nullable Object... namesAndValues) {
    rows.add(table.row(namesAndValues));
  }

  private Set<String> schemas() {
    return catalog.schemas().names();
  }

  private Set<TableName> relations() {
    return catalog.relations().names();
  }

  private Stream<TableName> relations(boolean views) {
    return relations().stream().filter(name -> viewpoint.isView(name) == views);
  }

  private void forEachColumn(ColumnAction action) {
    for (TableName relation : relations()) {
      int position = 0;
      for (Column column : catalog.columns(relation)) {
        action.accept(relation, ++position, column);
      }
    }
  }

  private void addClass(TableName name) {
    boolean isView = viewpoint.isView(name);
    add(
        "oid", catalog.relations().oid(name),
        "relname", name.name(),
        "relnamespace", catalog.schemas().oid(name.schema()),
        "relkind", isView ? "v" : "r",
        // A view's columns would take its analysis, which a list of names should not wait for.
        "relnatts", isView ? null : catalog.columns(name).size());
  }

  private void addTable(TableName name) {
    add(
        "table_schema", name.schema(),
        "table_name", name.name(),
        "table_type", viewpoint.isView(name) ? "VIEW" : "BASE TABLE");
  }

  private void addViews(String schema, String view, String definition) {
    relations(true)
        .forEach(
            name ->
                add(
                    schema,
                    name.schema(),
                    view,
                    name.name(),
                    definition,
                    viewpoint.definition(name)));
  }

  private void addAttribute(TableName relation, int position, Column column) {
    PgType.Use type = PgType.Use.of(column.type());
    add(
        "attrelid", catalog.relations().oid(relation),
        "attname", column.name(),
        "attnum", position,
        "atttypid", type.oid(),
        "atttypmod", PgType.modifier(column.type()),
        "attlen", type.length(),
        "attndims", type.isArray() ? 1 : 0,
        "attstorage", storage(type));
  }

  private static String storage(PgType.Use type) {
    return type.length() < 0 ? "x" : "p";
  }

  private void addColumn(TableName relation, int position, Column column) {
    DataType own = column.type();
    PgType.Use type = PgType.Use.of(own);
    Integer precision =
        switch (own.kind()) {
          case DECIMAL -> own.precision();
          case FLOAT -> 24;
          case DOUBLE -> 53;
          default -> own.isInteger() ? type.length() * Byte.SIZE : null;
        };
    Integer fraction =
        switch (own.kind()) {
          case DATE -> 0;
          case TIME, TIMESTAMP, TIMESTAMP_TZ, INTERVAL -> 6;
          default -> null;
        };
    add(
        "table_schema",
        relation.schema(),
        "table_name",
        relation.name(),
        "column_name",
        column.name(),
        "ordinal_position",
        position,
        "data_type",
        type.isArray() ? "ARRAY" : type.format(-1),
        "udt_name",
        type.typeName(),
        "numeric_precision",
        precision,
        "numeric_precision_radix",
        precision == null ? null : own.kind() == TypeKind.DECIMAL ? 10 : 2,
        "numeric_scale",
        own.isExact() ? own.scale() : null,
        "datetime_precision",
        fraction);
  }

  private void addType(PgType.Use type) {
    String prefix = type.isArray() ? "array_" : type.typeName();
    add(
        "oid",
        type.oid(),
        "typname",
        type.typeName(),
        "typlen",
        type.length(),
        "typcategory",
        String.valueOf(type.category()),
        "typelem",
        type.isArray() ? type.base().oid() : 0,
        "typarray",
        type.isArray() ? 0 : type.base().arrayOid(),
        "typinput",
        prefix + "in",
        "typoutput",
        prefix + "out",
        "typreceive",
        prefix + "recv",
        "typsend",
        prefix + "send",
        "typstorage",
        storage(type));
  }

  private void addRoles() {
    if (catalog.userOid() != PgCatalog.OWNER_OID) {
      add("oid", PgCatalog.OWNER_OID, "rolname", PgCatalog.DATABASE);
    }
    add(
        "oid", catalog.userOid(),
        "rolname", catalog.user(),
        "rolsuper", viewpoint.isAdmin(),
        "rolcanlogin", true);
  }

  private void addActivity(Client.Peer peer) {
    add(
        "pid", peer.processId(),
        "usesysid", catalog.userOid(),
        "usename", catalog.user(),
        "application_name", peer.application(),
        "state", peer.isActive() ? "active" : "idle",
        "backend_type", "client backend");
  }
}
