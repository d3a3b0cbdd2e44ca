package io.halite.table;

import java.io.Serializable;
import java.util.List;

/**
 * The files that a table had when it was last refreshed.
 *
 * @param folder what their paths are relative to. It is absolute, or relative to the database
 *     folder
 */
public record PinnedFiles(String folder, List<FileVersion> files) implements Serializable {
  /** The table option, 'true' or 'false', that asks for such a list. */
  public static final String OPTION = "pinned";

  public PinnedFiles {
    files = List.copyOf(files);
  }

  /** Every query hashes its tables, which may have thousands of files. */
  @Override
  public int hashCode() {
    return files.size();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PinnedFiles that
        && folder.equals(that.folder)
        && files.equals(that.files);
  }
}
