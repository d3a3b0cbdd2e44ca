package io.halite.storage.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.engine.exec.Execution;
import io.halite.table.FileVersion;
import java.nio.file.FileSystem;

/**
 * Hashes of the whole of large source files. A build takes one of each that it reads, and a query
 * only of a file that has been touched in a way that left its size, time and ends as they were.
 */
public final class Seals {
  private static final int MAX_REMEMBERED = 100_000;

  private final FileSystem fileSystem;
  private final Cache<SourceFile, String> hashes =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_REMEMBERED).build();

  public Seals(FileSystem fileSystem) {
    this.fileSystem = fileSystem;
  }

  /** An equal file whose version is fit to record. */
  public SourceFile sealed(SourceFile file, Execution execution) {
    FileVersion version = file.version();
    return version.changedNanos() == null
        ? file
        : new SourceFile(file.location(), version.withSeal(hashOf(file, execution)));
  }

  /** Whether a listed file has the bytes that a recorded version had. */
  public boolean isSame(FileVersion recorded, SourceFile listed) {
    if (recorded.equals(listed.version())) {
      return true;
    }
    String seal = recorded.seal();
    return seal != null
        && recorded.resembles(listed.version())
        && seal.equals(hashOf(listed, Execution.singleThreaded()));
  }

  private String hashOf(SourceFile file, Execution execution) {
    String known = hashes.getIfPresent(file);
    if (known != null) {
      return known;
    }
    ContentHash hash = new ContentHash();
    try (RangedFile bytes = RangedFile.open(fileSystem.getPath(file.location()), file.version())) {
      bytes.forEachBlock(
          block -> {
            execution.checkCancelled();
            hash.add(block);
          });
    }
    hashes.put(file, hash.finish());
    return hash.finish();
  }
}
