package io.halite.storage.file;

import io.halite.table.FileVersion;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of one of a table's files.
 *
 * @param location the file's absolute path, or its URL
 * @param details what the system that manages its table says of it. They follow from the version,
 *     and take no part in equality
 */
public record SourceFile(String location, FileVersion version, @Nullable Details details)
    implements Serializable {
  /** All that a connector needs to read a file. */
  public interface Details extends Serializable {
    /** By name, the columns with one value in the whole file. Its folders then give none. */
    Map<String, @Nullable Object> constants();

    /** The file that holds the rows, if this one only stands for some of them. */
    default @Nullable SourceFile holder() {
      return null;
    }
  }

  public SourceFile(String location, FileVersion version) {
    this(location, version, null);
  }

  public static long totalBytes(List<SourceFile> files) {
    return files.stream().mapToLong(file -> file.version.size()).sum();
  }

  /** Itself, unless it stands for some rows of another. */
  public SourceFile underlying() {
    SourceFile holder = details == null ? null : details.holder();
    return holder == null ? this : holder;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SourceFile file
        && version.equals(file.version)
        && location.equals(file.location);
  }

  @Override
  public int hashCode() {
    return version.hashCode();
  }
}
