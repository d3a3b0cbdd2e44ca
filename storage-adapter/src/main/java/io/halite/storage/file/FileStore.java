package io.halite.storage.file;

import com.google.common.base.Ascii;
import io.halite.error.ErrorCode;
import io.halite.storage.connector.Connector;
import io.halite.storage.connector.Connectors;
import io.halite.table.FileVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file system on other machines. Its failures name the location. */
public interface FileStore extends Connector {
  /** The store that a URL's scheme calls for. */
  static FileStore of(String url) {
    String scheme = Ascii.toLowerCase(url.substring(0, url.indexOf(':')));
    String connector =
        switch (scheme) {
          case "hdfs" -> "hadoop";
          case "s3a", "s3", "s3n" -> "s3";
          default ->
              throw ErrorCode.NOT_SUPPORTED.error(
                  "files cannot be read from "
                      + scheme
                      + ": locations; use a path, hdfs:// or s3a://");
        };
    return Connectors.require(FileStore.class, connector, "a location on " + scheme + "://");
  }

  /**
   * The files at any depth in a folder, by their paths from it, in any order. A file gives itself,
   * with an empty path. A folder whose name is hidden may be given as one empty file whose path
   * ends in a slash. Null if nothing is there.
   */
  @Nullable List<FileVersion> list(String url);

  /** The version of the file at a URL, with an empty path; null if there is no such file. */
  @Nullable FileVersion find(String url);

  /** Each read is one request, and fails rather than return another version's bytes. */
  ByteRanges open(SourceFile file);
}
