package io.halite.storage.parquet;

import com.google.common.collect.Range;
import io.halite.error.ErrorCode;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Conversions;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Where one file keeps each of a table's columns. */
final class FileColumns {
  private static final Bounds ALL_NULL = new Bounds(null, null, true, false);

  private final Footer footer;
  private final List<Column> table;
  private final @Nullable Field[] fields;

  private FileColumns(Footer footer, List<Column> table, IntFunction<@Nullable Field> finder) {
    this.footer = footer;
    this.table = table;
    fields = new Field[table.size()];
    for (int column = 0; column < fields.length; column++) {
      fields[column] = finder.apply(column);
    }
  }

  /** A name may be a {@link ColumnNames#path} through structs. */
  static FileColumns byName(Footer footer, List<Column> table) {
    return new FileColumns(footer, table, column -> find(footer, table.get(column).name()));
  }

  static FileColumns byPosition(Footer footer, List<Column> table) {
    return new FileColumns(footer, table, footer.schema().fields()::get);
  }

  private static @Nullable Field find(Footer footer, String name) {
    Field field = footer.schema();
    for (String step : ColumnNames.steps(name)) {
      if (field instanceof Field.Struct struct) {
        int position = struct.names().indexOf(step);
        if (position < 0) {
          return null;
        }
        field = struct.fields().get(position);
      } else if (field.leaves().stream().anyMatch(footer::mayHaveValue)) {
        throw ErrorCode.TYPE_MISMATCH.error(
            "a file has "
                + field.type()
                + " where the table has the struct that holds "
                + ColumnNames.dotted(name));
      } else {
        return null;
      }
    }
    return field;
  }

  Footer footer() {
    return footer;
  }

  List<Column> table() {
    return table;
  }

  boolean isMissing(int column) {
    return fields[column] == null;
  }

  /** Whether the file has the column as one chunk, with a value or a NULL for each row. */
  boolean isLeaf(int column) {
    return fields[column] instanceof Field.Leaf;
  }

  Field field(int column) {
    return Objects.requireNonNull(fields[column]);
  }

  Field.Leaf leaf(int column) {
    return (Field.Leaf) field(column);
  }

  Footer.ChunkInfo chunk(Footer.RowGroup group, int column) {
    return group.chunk(leaf(column));
  }

  ColumnType storedType(int column) {
    return leaf(column).stored();
  }

  /** Whether the column is a leaf whose values need no conversion. */
  boolean keepsValues(int column) {
    return isLeaf(column) && Conversions.keepsValues(leaf(column).type(), table.get(column).type());
  }

  /** In the table's type. */
  Bounds bounds(Footer.RowGroup group, int column) {
    if (!isLeaf(column)) {
      return isMissing(column) ? ALL_NULL : Bounds.UNKNOWN;
    }
    Bounds stored = chunk(group, column).bounds();
    return keepsValues(column)
        ? stored
        : new Bounds(null, null, stored.mayHaveNull(), stored.mayHaveValue());
  }

  /** Where in the file these columns of a row group are. */
  List<Range<Long>> ranges(Footer.RowGroup group, List<Integer> columns) {
    return columns.stream()
        .filter(column -> !isMissing(column))
        .flatMap(column -> field(column).leaves().stream())
        .map(group::chunk)
        .map(chunk -> Range.closedOpen(chunk.start(), chunk.end()))
        .toList();
  }

  /** An estimate. */
  long distinct(Footer.RowGroup group, int column) {
    return isLeaf(column) ? chunk(group, column).distinct() : isMissing(column) ? 1 : group.rows();
  }
}
