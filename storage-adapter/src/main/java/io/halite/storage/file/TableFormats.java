package io.halite.storage.file;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.table.FileVersion;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses to take Iceberg, Delta Lake and Hudi tables for plain files: they keep deleted rows. */
final class TableFormats {
  private static final String METADATA = "metadata";
  private static final List<String> LOGS = List.of("_delta_log", ".hoodie");
  private static final Pattern MARK =
      Pattern.compile("(?:^|/)((?:_delta_log|\\.hoodie)(?=/)|metadata/[^/]*\\.metadata\\.json)");

  private TableFormats() {}

  /** Refuses a table's root. {@code stamps} gets what else would show that it has become one. */
  static void refuse(Path folder, Map<Path, Stamp> stamps) throws IOException {
    Path metadata = folder.resolve(METADATA);
    boolean iceberg = false;
    if (Files.isDirectory(metadata) && Files.isReadable(metadata)) {
      stamps.putIfAbsent(metadata, Stamp.of(metadata));
      iceberg =
          FileWalk.namesIn(metadata).stream().anyMatch(name -> name.contains(".metadata.json"));
    }
    for (String log : LOGS) {
      if (Files.exists(folder.resolve(log))) {
        throw refusal(folder, log);
      }
    }
    if (iceberg) {
      throw refusal(folder, METADATA);
    }
  }

  /** Refuses a folder in a store, if a file at this path from it shows such a table. */
  static void refuseOwner(String url, String path) {
    Matcher mark = MARK.matcher(path);
    if (mark.find()) {
      throw refusal(
          mark.start() == 0 ? url : url + "/" + path.substring(0, mark.start()), mark.group(1));
    }
  }

  /** Refuses a URL that lies inside such a table, as far up as its reader may look. */
  static void refuseAbove(FileStore store, String url) {
    int root = url.indexOf("://") + "://".length();
    try {
      for (int end = url.lastIndexOf('/'); end >= root; end = url.lastIndexOf('/', end - 1)) {
        String folder = url.substring(0, end);
        for (String log : LOGS) {
          if (store.list(folder + "/" + log) != null) {
            throw refusal(folder, log);
          }
        }
        List<FileVersion> metadata = store.list(folder + "/" + METADATA);
        for (FileVersion file : metadata == null ? List.<FileVersion>of() : metadata) {
          if (file.path().indexOf('/') < 0) {
            refuseOwner(folder, METADATA + "/" + file.path());
          }
        }
      }
    } catch (HaliteException e) {
      // Rights are often given on one prefix of a bucket.
      if (!(e.getCause() instanceof AccessDeniedException)) {
        throw e;
      }
    }
  }

  private static HaliteException refusal(Object folder, String mark) {
    boolean iceberg = mark.startsWith(METADATA);
    return ErrorCode.NOT_SUPPORTED.error(
        folder
            + " is "
            + (iceberg ? "an Iceberg" : mark.equals(LOGS.get(0)) ? "a Delta Lake" : "a Hudi")
            + " table, whose files may hold deleted rows; "
            + (iceberg ? "use STORED AS ICEBERG" : "export it to plain Parquet first"));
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
