package io.halite.table;

import com.google.common.collect.ImmutableSortedMap;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are in the user's files, or are copied from a system of theirs.
 *
 * @param location a file, folder or glob. It is absolute, or else relative to the database folder:
 *     see {@link Locations}
 * @param options by lower-case name
 * @param pinned its files, if they move only on REFRESH TABLE; null if each query lists them
 * @param roots where its files must stay; null if the program that opened the folder defined it
 */
public record ExternalTable(
    TableName name,
    FileFormat format,
    String location,
    Map<String, String> options,
    List<Column> columns,
    @Nullable PinnedFiles pinned,
    @Nullable Roots roots)
    implements Relation, Serializable {
  /**
   * The option that ties the columns to ids, where a source has them, so that names do not count.
   */
  public static final String FIELD_IDS = "field_ids";

  private static final Column FILENAME = new Column("filename", DataType.VARCHAR);

  public ExternalTable {
    options = ImmutableSortedMap.copyOf(options);
    columns = List.copyOf(columns);
  }

  public ExternalTable(
      TableName name,
      FileFormat format,
      String location,
      Map<String, String> options,
      List<Column> columns) {
    this(name, format, location, options, columns, null, null);
  }

  /** The column that holds each row's file, unless one of the table's own has its name. */
  public @Nullable Column hiddenColumn() {
    for (Column column : columns) {
      if (Names.same(column.name(), FILENAME.name())) {
        return null;
      }
    }
    return FILENAME;
  }

  public ExternalTable at(String otherLocation) {
    return new ExternalTable(name, format, otherLocation, options, columns, pinned, roots);
  }

  /** The position of a column that an option names. */
  public int requireColumn(String column) {
    List<String> names = columns.stream().map(Column::name).toList();
    for (int i = 0; i < names.size(); i++) {
      if (Names.same(names.get(i), column)) {
        return i;
      }
    }
    throw ErrorCode.UNDEFINED_COLUMN.error(
        name + " has no column " + Names.quote(column) + NearMiss.hint(column, names));
  }

  /** The location as a user would write it, from any working directory. */
  public String fullLocation(Path databaseFolder) {
    return format.isKept() ? location : Locations.toAbsolute(location, databaseFolder);
  }

  public ExternalTable withPinned(@Nullable PinnedFiles files) {
    return new ExternalTable(name, format, location, options, columns, files, roots);
  }

  public ExternalTable withRoots(@Nullable Roots limits) {
    return new ExternalTable(name, format, location, options, columns, pinned, limits);
  }
}
