package io.halite.segment;

import io.halite.table.FileVersion;
import java.util.List;

/**
 * A copy of the columns that a model uses from one lookup, as the latest build found them.
 *
 * @param files the versions of all the lookup table's files
 * @param columns positions in the table, ascending
 */
public record LookupSnapshot(List<FileVersion> files, List<Integer> columns, DataFile rows) {
  public LookupSnapshot {
    files = List.copyOf(files);
    columns = List.copyOf(columns);
  }
}
