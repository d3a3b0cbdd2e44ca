package io.halite.sql.validate;

import io.halite.sql.TableLookup.Entry;
import io.halite.sql.TableLookup.Table;
import io.halite.table.Names;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.util.Util;

/** A table's hidden column exists only in a query that names it, and is never part of a star. */
final class HiddenColumns {
  private HiddenColumns() {}

  /** The entry, with its hidden column if one of the query's names may mean that. */
  static Entry reveal(Entry entry, List<Entry> all, List<SqlIdentifier> names) {
    if (!(entry instanceof Table table) || table.hidden() == null) {
      return entry;
    }
    Column hidden = table.hidden();
    for (SqlIdentifier name : names) {
      // A bare name means another table's own column, where there is one.
      if (Names.same(Util.last(name.names), hidden.name())
          && (!name.isSimple() || all.stream().noneMatch(other -> has(other, hidden.name())))) {
        List<Column> columns = new ArrayList<>(table.columns());
        columns.add(hidden);
        return new Table(table.name(), List.copyOf(columns), hidden);
      }
    }
    return entry;
  }

  /** Of an item that a star was expanded to. */
  static boolean isHidden(SelectScope scope, SqlNode item) {
    if (!(item instanceof SqlIdentifier column) || column.names.size() < 2) {
      return false;
    }
    SqlQualified qualified = scope.fullyQualify(column);
    SqlValidatorNamespace from = qualified.namespace;
    return from != null
        && qualified.suffix().size() == 1
        && isHidden(from, Util.last(column.names));
  }

  static boolean isHidden(SqlValidatorNamespace from, String column) {
    if (from instanceof RenamedColumns renamed) {
      return isHidden(renamed.source(), column);
    }
    SqlValidatorTable source = from.getTable();
    Table table = source == null ? null : source.unwrap(Table.class);
    return table != null && table.hidden() != null && Names.same(table.hidden().name(), column);
  }

  private static boolean has(Entry entry, String name) {
    return entry instanceof Table table
        && table.columns().stream().anyMatch(column -> Names.same(column.name(), name));
  }
}
