package io.halite.build;

import com.google.common.io.ByteStreams;
import io.halite.cluster.Staging;
import io.halite.error.ErrorCode;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.WrittenFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Some bytes of a file in the staging folder, and their CRC-32C. */
record Extent(String file, long offset, long length, long checksum) implements Serializable {
  private static final int BUFFER_BYTES = 1 << 16;

  /** The reader takes all the bytes. If they prove wrong, this fails once it has. */
  void read(Staging staging, WrittenFiles.Reader reader) {
    try (InputStream whole = staging.open(file, offset)) {
      CheckedInputStream own =
          new CheckedInputStream(ByteStreams.limit(whole, length), new CRC32C());
      reader.read(new BufferedInputStream(own, BUFFER_BYTES));
      if (own.getChecksum().getValue() != checksum) {
        throw ErrorCode.DATA_CORRUPTED.error(
            "the staged file " + staging + "/" + file + " fails its checksum; build again");
      }
    } catch (IOException e) {
      throw FileErrors.failed("copy from", staging + "/" + file, e);
    }
  }

  /** Makes a new file of them. */
  void copyTo(Path target, Staging staging) {
    read(staging, bytes -> Files.copy(bytes, target));
  }
}
