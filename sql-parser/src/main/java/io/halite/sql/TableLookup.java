package io.halite.sql;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tables and views that a query may name. */
public interface TableLookup {
  /** What a name stands for. Its own name has the spelling that it was created with. */
  sealed interface Entry {
    TableName name();
  }

  /**
   * A table with rows of its own. A scan gives it by {@code getTable().unwrap(Table.class)}.
   *
   * @param hidden a column that no star gives. It follows the others once a query has named it
   */
  record Table(TableName name, List<Column> columns, @Nullable Column hidden) implements Entry {
    public Table(TableName name, List<Column> columns) {
      this(name, columns, null);
    }
  }

  /** A view, which analysis replaces by its query. */
  record View(TableName name, String sql) implements Entry {}

  /**
   * The part of a table or view that a query gets. To the query, there is no more to it.
   *
   * @param shows tests a column's name
   * @param condition SQL over all of a table's columns that each row must pass; null for every row
   */
  record Restriction(Predicate<String> shows, @Nullable String condition) {}

  @Nullable Entry find(TableName name);

  /** Null if the query gets all of it. */
  default @Nullable Restriction restriction(TableName name) {
    return null;
  }

  /** What a view's own query may name. */
  default TableLookup inside(View view) {
    return this;
  }

  /** Whether a view reads anything that the query could not name by itself. */
  default boolean lendsTables(View view) {
    return false;
  }

  /** The tables without restrictions, which is how a restriction's condition reads them. */
  default TableLookup unrestricted() {
    return this;
  }

  /** Whether errors must not quote the SQL of views and restrictions. */
  default boolean hidesDefinitions() {
    return false;
  }

  /** Every name, asked for only to suggest one in an error. */
  Collection<TableName> names();

  /** Whether a model that the user may know of has this name, asked only to word an error. */
  default boolean hasModel(String name) {
    return false;
  }

  /** The error for a name, as it was written, that stands for nothing here. */
  default HaliteException missing(String name) {
    Collection<TableName> known = names();
    String bare = name.substring(name.lastIndexOf('.') + 1);
    String hint =
        hasModel(name)
            ? "; that is a model, which serves the queries that name its tables"
            : known.stream()
                .filter(table -> Names.same(table.name(), bare))
                .findFirst()
                .map(table -> "; did you mean \"" + table + "\"?")
                .orElseGet(
                    () -> NearMiss.hint(name, known.stream().map(TableName::toString).toList()));
    return ErrorCode.UNDEFINED_TABLE.error("there is no table or view \"" + name + "\"" + hint);
  }

  /** Where a query's name with no schema is looked for first. A view looks in its own instead. */
  default String currentSchema() {
    return TableName.DEFAULT_SCHEMA;
  }

  /** Whether these are the tables as a row filter's condition finds them. */
  default boolean isForRowFilter() {
    return false;
  }
}
