package io.halite.sql;

import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.Collection;
import java.util.List;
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

  @Nullable Entry find(TableName name);

  /** Every name, asked for only to suggest one in an error. */
  Collection<TableName> names();

  /** Where a query's name with no schema is looked for first. A view looks in its own instead. */
  default String currentSchema() {
    return TableName.DEFAULT_SCHEMA;
  }
}
