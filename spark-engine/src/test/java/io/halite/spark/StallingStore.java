package io.halite.spark;

import io.halite.error.ErrorCode;
import io.halite.storage.file.ByteRanges;
import io.halite.storage.file.FileStore;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;

/**
 * This machine's files under {@code s3://local}. A marker beside a file makes tasks' reads of it go
 * wrong, in whichever process they run.
 */
public final class StallingStore implements FileStore {
  private static final String PREFIX = "s3://local";

  enum Marker {
    STALLS_ONCE,
    STALLS,
    FAILS_ONCE,
    /** The next reader in any process waits five seconds. */
    SLOW_ONCE,
    /** The store's own, while a task is stalled. */
    STALLED;

    File in(Path folder) {
      return folder.resolve("." + name()).toFile();
    }
  }

  static String url(Path path) {
    return PREFIX + path;
  }

  private static Path path(String url) {
    return Path.of(url.substring(PREFIX.length()));
  }

  @Override
  public String name() {
    return "s3";
  }

  @Override
  public List<FileVersion> list(String url) {
    Path start = path(url);
    if (!Files.exists(start)) {
      return null;
    }
    try (Stream<Path> files = Files.walk(start)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> version(start.relativize(file).toString(), file))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public FileVersion find(String url) {
    return Files.isRegularFile(path(url)) ? version("", path(url)) : null;
  }

  private static FileVersion version(String name, Path file) {
    return FileVersion.writtenOnce(name, file.toFile().length());
  }

  @Override
  public ByteRanges open(SourceFile file) {
    Path path = path(file.location());
    try {
      if (Marker.SLOW_ONCE.in(path.getParent()).delete()) {
        Thread.sleep(5000);
      }
      if (TaskContext.get() != null) {
        obey(path.getParent());
      }
      RangedFile bytes = RangedFile.open(path, file.version().size());
      return new ByteRanges() {
        @Override
        public void read(long position, ByteBuffer target) {
          bytes.read(position, target);
        }

        @Override
        public void close() {
          bytes.close();
        }
      };
    } catch (IOException | InterruptedException e) {
      throw ErrorCode.IO_ERROR.error("cannot read " + file.location(), e);
    }
  }

  private static void obey(Path folder) throws IOException, InterruptedException {
    if (Marker.FAILS_ONCE.in(folder).delete()) {
      throw new IOException("the disk hiccuped");
    }
    if (Marker.STALLS_ONCE.in(folder).delete() || Marker.STALLS.in(folder).exists()) {
      Path stalled = Marker.STALLED.in(folder).toPath();
      Files.writeString(stalled, "");
      try {
        new CountDownLatch(1).await();
      } finally {
        Files.deleteIfExists(stalled);
      }
    }
  }
}
