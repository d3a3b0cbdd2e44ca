package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;

/** Turns a parsed name into a table's. */
public final class TableNames {
  private TableNames() {}

  /** A name of one, two or three parts. The only catalog is "halite". */
  public static TableName of(SqlIdentifier name) {
    return of(name, TableName.DEFAULT_SCHEMA);
  }

  static TableName of(SqlIdentifier name, String schema) {
    List<String> parts = name.names;
    int size = parts.size();
    if (name.isStar() || size > 3 || (size == 3 && !Names.same(parts.get(0), "halite"))) {
      throw SourceText.error(
          ErrorCode.UNDEFINED_TABLE,
          name.getParserPosition(),
          name + " is not of the form table, schema.table or halite.schema.table");
    }
    return size == 1
        ? new TableName(schema, parts.get(0))
        : new TableName(parts.get(size - 2), parts.get(size - 1));
  }
}
