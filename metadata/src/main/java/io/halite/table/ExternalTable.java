package io.halite.table;

import com.google.common.collect.ImmutableSortedMap;
import io.halite.type.Column;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A table whose rows are in the user's files.
 *
 * @param location a file, folder or glob. It is absolute, or else relative to the database folder:
 *     see {@link Locations}
 * @param options by lower-case name
 */
public record ExternalTable(
    TableName name,
    FileFormat format,
    String location,
    Map<String, String> options,
    List<Column> columns)
    implements Relation, Serializable {
  public ExternalTable {
    options = ImmutableSortedMap.copyOf(options);
    columns = List.copyOf(columns);
  }
}
