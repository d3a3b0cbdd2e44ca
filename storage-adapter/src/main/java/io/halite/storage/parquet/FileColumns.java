package io.halite.storage.parquet;

import io.halite.error.ErrorCode;
import io.halite.storage.scan.Conversions;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.util.List;

/**
 * Where one file keeps each of a table's columns.
 *
 * @param positions each column's field, or -1 if the file lacks it
 */
record FileColumns(Footer footer, List<Column> table, int[] positions) {
  private static final Bounds ALL_NULL = new Bounds(null, null, true, false);

  static FileColumns byName(Footer footer, List<Column> table) {
    int[] positions = new int[table.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = footer.names().indexOf(table.get(i).name());
    }
    return new FileColumns(footer, table, positions);
  }

  boolean isMissing(int column) {
    return positions[column] < 0;
  }

  Footer.Field field(int column) {
    return footer.fields().get(positions[column]);
  }

  Footer.ChunkInfo chunk(Footer.RowGroup group, int column) {
    return group.chunks().get(positions[column]);
  }

  ColumnType storedType(int column) {
    ColumnType type = field(column).type();
    if (type == null) {
      throw ErrorCode.NOT_SUPPORTED.error("lists, maps, structs and intervals cannot be read");
    }
    return type;
  }

  /** Whether the file has the column, with values that need no conversion. */
  boolean keepsValues(int column) {
    ColumnType type = isMissing(column) ? null : field(column).type();
    return type != null && Conversions.keepsValues(type.type(), table.get(column).type());
  }

  /** In the table's type. */
  Bounds bounds(Footer.RowGroup group, int column) {
    if (isMissing(column)) {
      return ALL_NULL;
    }
    Bounds stored = chunk(group, column).bounds();
    return keepsValues(column)
        ? stored
        : new Bounds(null, null, stored.mayHaveNull(), stored.mayHaveValue());
  }
}
