package io.halite.build;

import io.halite.error.ErrorCode;
import io.halite.planner.logical.Lists;
import io.halite.storage.file.SourceFile;
import io.halite.storage.kept.Origin;
import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import io.halite.table.Locations;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source file as a worker gets it. One in the database's folder, as the rows of a JDBC or Kafka
 * table are, travels as a copy and without its path.
 */
record PortableFile(SourceFile file, @Nullable Extent copy) implements Serializable {
  static List<PortableFile> of(
      ExternalTable table, List<SourceFile> files, Path database, Crew crew) {
    Map<SourceFile, Extent> copies = new HashMap<>();
    return crew.send(
        spool ->
            Lists.map(
                files,
                file -> {
                  SourceFile whole = file.underlying();
                  if (!isIn(database, whole.location())) {
                    return new PortableFile(file, null);
                  }
                  if (whole.details() != null) {
                    throw ErrorCode.NOT_SUPPORTED.error(
                        "the files of "
                            + table.name()
                            + " are in the database's folder, which workers are not given; move"
                            + " them to shared storage, or SET engine = 'local'");
                  }
                  crew.execution().checkCancelled();
                  Extent copy =
                      copies.computeIfAbsent(whole, f -> spool.add(f, database.getFileSystem()));
                  return new PortableFile(at(file, "", whole.version()), copy);
                }));
  }

  static boolean isIn(Path database, String location) {
    return !Locations.isUrl(location)
        && database.resolve(location).normalize().startsWith(database.normalize());
  }

  /** On a worker, the file to read. */
  SourceFile open(TaskSite site) {
    SourceFile whole = file.underlying();
    if (copy != null) {
      FileVersion version = FileVersion.writtenOnce(whole.version().path(), copy.length());
      return at(file, site.fetch(copy).toString(), version);
    }
    if (!Locations.isUrl(whole.location()) && !Files.exists(Path.of(whole.location()))) {
      throw ErrorCode.UNDEFINED_FILE.error(
          "a worker does not find "
              + whole.location()
              + "; sources must be on HDFS, on S3, or mounted at the same path on every worker");
    }
    return file;
  }

  private static SourceFile at(SourceFile file, String location, FileVersion version) {
    SourceFile moved = new SourceFile(location, version);
    return file.details() instanceof Origin origin
        ? new SourceFile(
            location, file.version(), new Origin(origin.table(), moved, origin.windows()))
        : moved;
  }
}
