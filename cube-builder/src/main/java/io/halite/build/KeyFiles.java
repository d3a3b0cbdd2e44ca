package io.halite.build;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import io.halite.catalog.DataFolder;
import io.halite.engine.exec.Execution;
import io.halite.engine.spill.Rows;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.KeyFile;
import io.halite.segment.DataFile;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.FileErrors;
import io.halite.type.Bounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes runs' keys, which later show which runs a change to a lookup affects. */
final class KeyFiles {
  private final Storage storage;
  private final DataFolder folder;
  private final Execution execution;
  private final AtomicInteger nextFile = new AtomicInteger();

  KeyFiles(Storage storage, DataFolder folder, Execution execution) {
    this.storage = storage;
    this.folder = folder;
    this.execution = execution;
  }

  /** Takes each join's codes, ascending, and closes them. With no join there is no file. */
  @Nullable DataFile keys(SegmentRange segment, List<Rows> joins) {
    if (joins.isEmpty()) {
      return null;
    }
    String path = folder.newFile(segment, "keys-" + nextFile.getAndIncrement() + ".bin");
    Path file = folder.resolve(path);
    try {
      CRC32C checksum = new CRC32C();
      KeyFile.write(
          joins, new CheckedOutputStream(Files.newOutputStream(file, CREATE_NEW), checksum));
      long count = joins.stream().mapToLong(Rows::rowCount).sum();
      return new DataFile(
          path,
          count,
          Files.size(file),
          checksum.getValue(),
          0,
          1,
          Lists.map(joins, KeyFiles::bounds));
    } catch (IOException e) {
      throw FileErrors.failed("write", file, e);
    } finally {
      joins.forEach(Rows::close);
    }
  }

  /** The keys of all these runs. */
  @Nullable DataFile mergedKeys(SegmentRange segment, List<Run> runs) {
    List<DataFile> files = runs.stream().map(Run::keys).filter(Objects::nonNull).toList();
    return files.size() < runs.size() ? null : union(segment, files);
  }

  /** The keys of all these files. */
  @Nullable DataFile union(SegmentRange segment, List<DataFile> files) {
    List<DistinctCodes> joins = new ArrayList<>();
    for (DataFile keys : files) {
      while (joins.size() < keys.bounds().size()) {
        joins.add(new DistinctCodes(execution));
      }
      KeyFile.read(keys, storage, (codes, join) -> joins.get(join).add(DistinctCodes.batch(codes)));
    }
    return keys(segment, Lists.map(joins, DistinctCodes::ascending));
  }

  private static Bounds bounds(Rows codes) {
    return codes.batchCount() == 0
        ? Bounds.EMPTY
        : new Bounds(
            codes.row(0).column(0).get(0),
            codes.row(codes.rowCount() - 1).column(0).get(0),
            false,
            true);
  }
}
