package io.halite.build;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.catalog.DataFolder;
import io.halite.cluster.Staging;
import io.halite.engine.exec.Execution;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * All that one attempt of a build's task has on its worker. A scratch folder stands in for the
 * database: files come into it from staging, and those written in it go there.
 */
final class TaskSite implements DataFolder, AutoCloseable {
  /** A task reads each file once, so it needs little more than a file's footer. */
  static final long CACHE_BYTES = 32L << 20;

  private final ResolvedModel model;
  private final Staging staging;
  private final Execution execution;
  private final Path folder;
  private final Storage storage;
  private final Spool spool;
  private final Map<Extent, Path> fetched = new ConcurrentHashMap<>();

  TaskSite(ResolvedModel model, Staging staging, Execution execution) {
    this.model = model;
    this.staging = staging;
    this.execution = execution;
    Path scratch =
        Objects.requireNonNullElse(
            execution.pool().spillFolder(), Path.of(System.getProperty("java.io.tmpdir")));
    try {
      folder = Files.createTempDirectory(Files.createDirectories(scratch), "halite-task-");
    } catch (IOException e) {
      throw FileErrors.failed("write to", scratch, e);
    }
    storage = new Storage(folder, CACHE_BYTES);
    spool = new Spool(staging);
  }

  ResolvedModel model() {
    return model;
  }

  Staging staging() {
    return staging;
  }

  Execution execution() {
    return execution;
  }

  Storage storage() {
    return storage;
  }

  Spool spool() {
    return spool;
  }

  Path fetch(Extent extent) {
    return fetched.computeIfAbsent(
        extent,
        absent -> {
          Path path = folder.resolve(extent.file() + "-" + extent.offset());
          extent.copyTo(path, staging);
          return path;
        });
  }

  /** The file as {@link #storage} finds it. */
  DataFile fetch(StagedFile staged) {
    return staged.file().at(folder.relativize(fetch(staged.bytes())).toString());
  }

  /** Sends off a file that was written here. */
  StagedFile stage(DataFile written) {
    return spool.add(written, resolve(written.path()));
  }

  @Override
  public String newFile(SegmentRange segment, String fileName) {
    return fileName;
  }

  @Override
  public String newDictionaryFile(String fileName) {
    return fileName;
  }

  @Override
  public Path resolve(String path) {
    return folder.resolve(path);
  }

  @Override
  public void close() {
    try (storage;
        spool) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw FileErrors.failed("remove", folder, e);
    }
  }
}
