package io.halite.table;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One state of a source file. A changed file is a deletion plus a new file.
 *
 * @param path relative to the table's LOCATION, with forward slashes
 * @param contentCheck a hash of the bytes, or of both ends of a large file, since a quick second
 *     write can leave the same modification time. Of a file in a store, the store's tag for them
 * @param changedNanos of a large file, the time of its last change of any kind, which shows an edit
 *     between the ends that has put the modification time back
 * @param seal of a large file that a build has read, a hash of all its bytes, which tells a copy or
 *     a change of owner from such an edit. It follows from the rest, and takes no part in equality
 */
public record FileVersion(
    String path,
    long size,
    long modifiedNanos,
    @Nullable String contentCheck,
    @Nullable Long changedNanos,
    @Nullable String seal)
    implements Serializable {
  public FileVersion(String path, long size, long modifiedNanos, @Nullable String contentCheck) {
    this(path, size, modifiedNanos, contentCheck, null, null);
  }

  /** Of a file whose path is never given to other bytes, so that nothing need be checked. */
  public static FileVersion writtenOnce(String path, long size) {
    return new FileVersion(path, size, 0, null);
  }

  public boolean isWrittenOnce() {
    return modifiedNanos == 0 && contentCheck == null;
  }

  public FileVersion at(String otherPath) {
    return new FileVersion(otherPath, size, modifiedNanos, contentCheck, changedNanos, seal);
  }

  public FileVersion withSeal(@Nullable String hash) {
    return new FileVersion(path, size, modifiedNanos, contentCheck, changedNanos, hash);
  }

  /** Whether the two are equal but perhaps for the time of the last change. */
  public boolean resembles(FileVersion other) {
    return size == other.size
        && modifiedNanos == other.modifiedNanos
        && path.equals(other.path)
        && Objects.equals(contentCheck, other.contentCheck);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof FileVersion version
        && resembles(version)
        && Objects.equals(changedNanos, version.changedNanos);
  }

  @Override
  public int hashCode() {
    return 31 * path.hashCode() + Long.hashCode(modifiedNanos);
  }
}
