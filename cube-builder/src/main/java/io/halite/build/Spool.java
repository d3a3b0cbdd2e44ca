package io.halite.build;

import com.google.common.io.CountingOutputStream;
import io.halite.cluster.Staging;
import io.halite.engine.spill.BatchCodec;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.segment.DataFile;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The one file in which an attempt stages all that it makes. Its name is new, and only the
 * attempt's result leads to it, so what a failed or slower attempt wrote is never read.
 */
final class Spool implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  private interface Content {
    void writeTo(OutputStream output) throws IOException;
  }

  private final Staging staging;
  private final String name = UUID.randomUUID().toString();
  private @Nullable CountingOutputStream output;

  Spool(Staging staging) {
    this.staging = staging;
  }

  long bytes() {
    return output == null ? 0 : output.getCount();
  }

  /** A finished file, as a manifest will describe it. */
  StagedFile add(DataFile file, Path path) {
    return new StagedFile(file, append(target -> Files.copy(path, target)));
  }

  /** One version of a source file. */
  Extent add(SourceFile file, FileSystem fileSystem) {
    return append(
        target -> {
          try (InputStream bytes =
              RangedFile.open(fileSystem, file).stream(0, file.version().size())) {
            bytes.transferTo(target);
          }
        });
  }

  StagedRows.Block add(Rows rows) {
    return add(rows, 0, rows.rowCount());
  }

  /** The rows {@code from} up to {@code to}. */
  StagedRows.Block add(Rows rows, long from, long to) {
    Extent extent =
        append(
            target -> {
              DataOutputStream frames = new DataOutputStream(target);
              try {
                rows.forEach(from, to, batch -> write(batch, frames));
              } catch (UncheckedIOException e) {
                throw e.getCause();
              }
            });
    double share = (double) (to - from) / Math.max(1, rows.rowCount());
    return new StagedRows.Block(extent, to - from, (long) (share * rows.bytes()));
  }

  private static void write(Batch batch, DataOutputStream frames) {
    try {
      if (batch.size() > 0) {
        BatchCodec encoded = new BatchCodec(batch);
        frames.writeInt(encoded.length());
        frames.write(encoded.bytes(), 0, encoded.length());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized Extent append(Content content) {
    try {
      if (output == null) {
        output =
            new CountingOutputStream(new BufferedOutputStream(staging.create(name), BUFFER_BYTES));
      }
      long start = output.getCount();
      CheckedOutputStream checked = new CheckedOutputStream(output, new CRC32C());
      content.writeTo(checked);
      return new Extent(name, start, output.getCount() - start, checked.getChecksum().getValue());
    } catch (IOException e) {
      throw FileErrors.failed("write to", staging, e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (output != null) {
        output.close();
      }
    } catch (IOException e) {
      throw FileErrors.failed("write to", staging, e);
    }
  }
}
