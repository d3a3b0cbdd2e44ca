package io.halite.index;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import io.halite.catalog.Workspace;
import io.halite.segment.BloomIndex.Filter;
import io.halite.segment.BloomIndex.IndexedFile;
import io.halite.segment.BloomIndex.Part;
import io.halite.segment.DataFile;
import io.halite.storage.file.BlockChecksums;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.RangedFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Writes a file of filters, one after another, from any thread. */
final class PartWriter implements AutoCloseable {
  private static final int COPY_BYTES = 1 << 18;

  private final Workspace workspace;
  private final String name;
  private final Path path;
  private final CRC32C checksum = new CRC32C();
  private final OutputStream output;
  private long bytes;
  private long filters;

  PartWriter(Workspace workspace) {
    this.workspace = workspace;
    name = workspace.newBloomFile("filters.bin");
    path = workspace.resolve(name);
    try {
      output =
          new BufferedOutputStream(
              new CheckedOutputStream(Files.newOutputStream(path, CREATE_NEW), checksum), 64 << 10);
    } catch (IOException e) {
      throw FileErrors.failed("create", path, e);
    }
  }

  synchronized long bytes() {
    return bytes;
  }

  synchronized Filter add(byte[] filter, boolean nulls) {
    Filter added = new Filter(bytes, filter.length, nulls);
    write(filter);
    filters++;
    return added;
  }

  /** Copies an earlier part's filters, and gives its source files with their new places. */
  synchronized List<IndexedFile> copy(Part part, Runnable checkCancelled) {
    List<IndexedFile> moved = new ArrayList<>();
    try (RangedFile from = RangedFile.open(workspace.resolve(""), part.file())) {
      for (IndexedFile source : part.sources()) {
        List<Filter> copies = new ArrayList<>();
        for (Filter filter : source.filters()) {
          checkCancelled.run();
          copies.add(new Filter(bytes, filter.bytes(), filter.nulls()));
          for (int done = 0; done < filter.bytes(); done += COPY_BYTES) {
            write(from.read(filter.offset() + done, Math.min(COPY_BYTES, filter.bytes() - done)));
          }
          filters++;
        }
        moved.add(new IndexedFile(source.version(), copies));
      }
    }
    return moved;
  }

  /** Completes the file, and puts it on the disk. */
  synchronized DataFile finish() {
    close();
    workspace.sync(List.of(name));
    return new DataFile(
        name, filters, bytes, checksum.getValue(), 0, 1, List.of(), BlockChecksums.of(path, bytes));
  }

  @Override
  public void close() {
    try {
      output.close();
    } catch (IOException e) {
      throw FileErrors.failed("write", path, e);
    }
  }

  private void write(byte[] more) {
    try {
      output.write(more);
    } catch (IOException e) {
      throw FileErrors.failed("write", path, e);
    }
    bytes += more.length;
  }
}
