package io.halite.storage.file;

import io.halite.table.FileVersion;
import io.halite.table.Locations;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks at files that describe a table, here or in a store. Their writers rename them into place.
 */
public final class SingleFiles {
  private SingleFiles() {}

  public static @Nullable SourceFile find(FileSystem fileSystem, String location) {
    if (Locations.isUrl(location)) {
      FileVersion version = FileStore.of(location).find(location);
      return version == null ? null : new SourceFile(location, version);
    }
    Path path = fileSystem.getPath(location);
    try {
      Stamp stamp = Stamp.of(path);
      return Files.isDirectory(path)
          ? null
          : new SourceFile(
              location, new FileVersion("", stamp.size(), stamp.modifiedNanos(), null));
    } catch (NoSuchFileException absent) {
      return null;
    } catch (IOException e) {
      throw FileErrors.failed("read", path, e);
    }
  }

  public static List<String> names(FileSystem fileSystem, String folder) {
    if (Locations.isUrl(folder)) {
      List<FileVersion> files = FileStore.of(folder).list(folder);
      return files == null ? List.of() : files.stream().map(FileVersion::path).toList();
    }
    Path path = fileSystem.getPath(folder);
    try {
      return Files.isDirectory(path) ? FileWalk.namesIn(path) : List.of();
    } catch (IOException e) {
      throw FileErrors.failed("list", path, e);
    }
  }
}
