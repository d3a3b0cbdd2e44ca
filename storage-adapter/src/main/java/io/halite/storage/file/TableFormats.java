package io.halite.storage.file;

import io.halite.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Refuses Iceberg, Delta Lake and Hudi tables, which keep files of deleted and replaced rows. */
final class TableFormats {
  private TableFormats() {}

  /** Refuses a table's root. {@code stamps} gets what else would show that it has become one. */
  static void refuse(Path folder, Map<Path, Stamp> stamps) throws IOException {
    Path metadata = folder.resolve("metadata");
    boolean iceberg = false;
    if (Files.isDirectory(metadata) && Files.isReadable(metadata)) {
      stamps.putIfAbsent(metadata, Stamp.of(metadata));
      iceberg =
          FileWalk.namesIn(metadata).stream().anyMatch(name -> name.contains(".metadata.json"));
    }
    String format =
        Files.exists(folder.resolve("_delta_log"))
            ? "a Delta Lake"
            : Files.exists(folder.resolve(".hoodie")) ? "a Hudi" : iceberg ? "an Iceberg" : null;
    if (format != null) {
      throw ErrorCode.NOT_SUPPORTED.error(
          folder
              + " is "
              + format
              + " table, whose files may hold deleted rows; export it to plain Parquet first");
    }
  }

  /**
   * Refuses a file or folder that lies inside such a table. Every query looks at each stamp, so
   * only the folders that these formats' own layouts lead up to are watched.
   */
  static void refuseAbove(Path start, Map<Path, Stamp> stamps) throws IOException {
    boolean watched = true;
    Path child = start.toRealPath();
    for (Path folder = child.getParent(); folder != null; folder = folder.getParent()) {
      String name = String.valueOf(child.getFileName());
      watched &= name.indexOf('=') > 0 || name.equals("data");
      if (watched) {
        stamps.putIfAbsent(folder, Stamp.of(folder));
      }
      refuse(folder, stamps);
      child = folder;
    }
  }
}
