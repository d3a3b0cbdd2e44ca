package io.halite.table;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One state of a source file. A changed file is a deletion plus a new file.
 *
 * @param path relative to the table's LOCATION, with forward slashes
 * @param contentCheck a hash of the bytes, taken when the file was read so soon after it was
 *     written that another write could leave the same modification time
 */
public record FileVersion(String path, long size, long modifiedNanos, @Nullable String contentCheck)
    implements Serializable {

  /** Whether the path, size and modification time are equal, whatever the content checks say. */
  public boolean sameAttributes(FileVersion other) {
    return size == other.size && modifiedNanos == other.modifiedNanos && path.equals(other.path);
  }
}
