package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.planner.model.CatalogTables;
import io.halite.sql.QueryAnalyzer;
import io.halite.sql.TableLookup;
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

  static List<String> schemas(CatalogVersion version) {
    return Stream.concat(version.schemas().stream(), Stream.of(SystemTable.SCHEMA))
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .toList();
  }

  static String requireSchema(CatalogVersion version, String name) {
    return Names.same(name, SystemTable.SCHEMA) ? SystemTable.SCHEMA : version.requireSchema(name);
  }

  @Override
  public @Nullable Entry find(TableName name) {
    SystemTable system = SystemTable.find(name);
    if (system != null) {
      return new Table(system.tableName(), system.columns());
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

  List<Column> columns(TableName name) {
    Entry entry = find(name);
    if (entry == null) {
      List<String> known = names().stream().map(TableName::toString).toList();
      throw ErrorCode.UNDEFINED_TABLE.error(
          "Table \"" + name + "\" does not exist" + NearMiss.hint(name.toString(), known));
    }
    return entry instanceof Table table
        ? table.columns()
        : new QueryAnalyzer(this).viewColumns((View) entry);
  }

  List<Column> columnsIfValid(TableName name) {
    try {
      return columns(name);
    } catch (HaliteException invalid) {
      return List.of();
    }
  }
}
