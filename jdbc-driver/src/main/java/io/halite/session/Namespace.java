package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.pgcatalog.CatalogTable;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.CatalogTables;
import io.halite.session.result.ListedTable;
import io.halite.sql.TableLookup;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.table.View;
import io.halite.type.Column;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a statement can use: one version's tables and views, and the system tables. */
record Namespace(CatalogVersion version, String currentSchema) implements TableLookup {
  Namespace(CatalogVersion version) {
    this(version, TableName.DEFAULT_SCHEMA);
  }

  static List<String> schemas(CatalogVersion version, Privileges privileges) {
    return Stream.concat(version.schemas().stream(), Stream.of(SystemTable.SCHEMA))
        .filter(privileges::seesSchema)
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .toList();
  }

  static String requireSchema(CatalogVersion version, Privileges privileges, String name) {
    List<String> known = schemas(version, privileges);
    return known.stream()
        .filter(schema -> Names.same(schema, name))
        .findFirst()
        .orElseThrow(() -> ErrorCode.UNDEFINED_SCHEMA.error(Names.missing("schema", name, known)));
  }

  @Override
  public @Nullable Entry find(TableName name) {
    SystemTable system = SystemTable.find(name);
    if (system != null) {
      return new Table(system.tableName(), system.columns());
    }
    CatalogTable catalog = CatalogTable.find(name);
    if (catalog != null) {
      return new Table(catalog.name(), catalog.columns());
    }
    // Models go without the hidden column: a path changes when the database or its files move.
    return version.relation(name).orElse(null) instanceof ExternalTable table
        ? new Table(table.name(), table.columns(), table.hiddenColumn())
        : new CatalogTables(version).find(name);
  }

  @Override
  public Collection<TableName> names() {
    return relations().stream().map(ListedTable::name).toList();
  }

  @Override
  public boolean hasModel(String name) {
    return version.model(name).isPresent();
  }

  List<ListedTable> relations() {
    return Stream.of(
            version.tables().stream()
                .map(table -> new ListedTable(table.name(), ListedTable.Kind.TABLE)),
            version.views().stream()
                .map(view -> new ListedTable(view.name(), ListedTable.Kind.VIEW)),
            Stream.of(SystemTable.values())
                .map(table -> new ListedTable(table.tableName(), ListedTable.Kind.SYSTEM_TABLE)))
        .flatMap(kind -> kind)
        .sorted(Comparator.comparing(ListedTable::name))
        .toList();
  }

  /** Without views, which someone with fewer rights than a row filter's author could replace. */
  @Override
  public TableLookup unrestricted() {
    return unrestricted(currentSchema);
  }

  TableLookup unrestricted(String schema) {
    return new TableLookup() {
      @Override
      public String currentSchema() {
        return schema;
      }

      @Override
      public boolean isForRowFilter() {
        return true;
      }

      @Override
      public @Nullable Entry find(TableName name) {
        return version.table(name).isPresent() ? Namespace.this.find(name) : null;
      }

      @Override
      public Collection<TableName> names() {
        return version.tables().stream().map(ExternalTable::name).toList();
      }
    };
  }

  /** The columns that a star gives. */
  static List<Column> columns(TableLookup tables, TableName name) {
    Entry entry = tables.find(name);
    if (entry == null) {
      throw tables.missing(name.toString());
    }
    Restriction restriction = tables.restriction(name);
    if (entry instanceof Table table) {
      return Lists.filter(
          table.columns(),
          column -> restriction == null || restriction.shows().test(column.name()));
    }
    return tables.hidesDefinitions()
        ? new QueryAnalyzer(tables).analyze("SELECT * FROM " + name.toSql()).columns()
        : new QueryAnalyzer(tables).viewColumns((View) entry);
  }

  static List<Column> columnsIfValid(TableLookup tables, TableName name) {
    try {
      return columns(tables, name);
    } catch (HaliteException invalid) {
      return List.of();
    }
  }
}
