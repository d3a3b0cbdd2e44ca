package io.halite.segment;

import io.halite.table.FileVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One join's lookup, as the latest build found it.
 *
 * @param files the versions of all the lookup table's files
 * @param columns the positions in the table, ascending, of the columns that digests cover
 * @param whole null in formats 1 and 2
 * @param rows the copy of those columns that those formats kept in place of any digest
 */
public record LookupVersion(
    List<FileVersion> files,
    List<Integer> columns,
    @Nullable Whole whole,
    @Nullable DataFile rows) {
  public LookupVersion {
    files = List.copyOf(files);
    columns = List.copyOf(columns);
  }

  /** The digest of all the rows, none of whose keys has a code above {@code lastCode}. */
  public record Whole(long lastCode, String digest) {}

  public LookupVersion withFiles(List<FileVersion> replacement) {
    return new LookupVersion(replacement, columns, whole, rows);
  }
}
