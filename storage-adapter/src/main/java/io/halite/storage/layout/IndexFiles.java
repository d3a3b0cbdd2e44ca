package io.halite.storage.layout;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.DataFile;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.WrittenFiles;
import io.halite.storage.parquet.ParquetReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Opens the files that builds wrote, having checked them against their manifests. It remembers
 * those that failed, so that queries can go round them.
 */
public final class IndexFiles {
  private final Path folder;
  private final WrittenFiles written;
  private final AtomicReference<ImmutableSet<String>> damaged =
      new AtomicReference<>(ImmutableSet.of());

  /** Files' paths are resolved against the folder. */
  public IndexFiles(Path folder) {
    this.folder = folder;
    written = new WrittenFiles(folder);
  }

  public WrittenFiles written() {
    return written;
  }

  public Path folder() {
    return folder;
  }

  /**
   * The paths of the files that were missing or could not be read. The same object until they
   * change.
   */
  public ImmutableSet<String> damaged() {
    return Objects.requireNonNull(damaged.get());
  }

  public void mark(DataFile file, boolean intact) {
    Set<String> path = Set.of(file.path());
    damaged.updateAndGet(
        known ->
            known.contains(file.path()) == intact
                ? Sets.symmetricDifference(known, path).immutableCopy()
                : known);
  }

  /** Checks whole files, and fails if any is damaged. Each is read again only if it was touched. */
  public void requireIntact(List<DataFile> files, Execution execution) {
    Queue<DataFile> found = new ConcurrentLinkedQueue<>();
    Parallel.run(
        execution,
        files.size(),
        i -> {
          if (!written.isIntact(files.get(i))) {
            mark(files.get(i), /* intact= */ false);
            found.add(files.get(i));
          }
        });
    if (!found.isEmpty()) {
      throw ErrorCode.DATA_CORRUPTED.error(
          "the index file " + found.element().path() + " is damaged; BUILD MODEL repairs it");
    }
  }

  /** All the rows of a file, a batch for each row group. */
  public void forEachRowGroup(DataFile file, int columnCount, Consumer<Batch> consumer) {
    // The consumer's failure says nothing about the file.
    Optional<HaliteException> failure =
        read(
            file,
            columnCount,
            reader -> {
              int[] sizes = reader.rowGroupSizes();
              for (int i = 0; i < sizes.length; i++) {
                int group = i;
                Vector[] columns = new Vector[columnCount];
                Arrays.setAll(columns, column -> reader.read(group, column));
                try {
                  consumer.accept(new Batch(columns, sizes[group]));
                } catch (HaliteException e) {
                  return Optional.of(e);
                }
              }
              return Optional.empty();
            });
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  <T> T read(DataFile file, int columnCount, Function<ParquetReader, T> decoder) {
    Path path = folder.resolve(file.path());
    try (RangedFile bytes = RangedFile.open(path, file.bytes())) {
      if (bytes.checksum() != file.checksum()) {
        throw ErrorCode.DATA_CORRUPTED.error(path + " fails its checksum");
      }
      ParquetReader reader = new ParquetReader(bytes);
      if (reader.columnCount() != columnCount
          || Arrays.stream(reader.rowGroupSizes()).asLongStream().sum() != file.rows()) {
        throw ErrorCode.DATA_CORRUPTED.error(path + " does not match its manifest");
      }
      return decoder.apply(reader);
    } catch (HaliteException e) {
      throw failure(file, e);
    }
  }

  /** Marks a file whose read failed, unless the cause lies with the statement. */
  HaliteException failure(DataFile file, HaliteException cause) {
    if (cause.code() == ErrorCode.CANCELLED || cause.code() == ErrorCode.OUT_OF_MEMORY) {
      return cause;
    }
    mark(file, /* intact= */ false);
    return ErrorCode.DATA_CORRUPTED.error(
        "an index file is damaged: "
            + cause.getMessage()
            + "; run the query again, and BUILD MODEL to repair the file",
        cause);
  }
}
