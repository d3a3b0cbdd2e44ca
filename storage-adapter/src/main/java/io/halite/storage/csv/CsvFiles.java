package io.halite.storage.csv;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.storage.file.SourceFile;
import io.halite.storage.text.TextFile;
import java.nio.file.FileSystem;

/** One database's memory of its CSV files' layouts and pieces. */
public final class CsvFiles {
  private static final int MOST_FILES = 1024;

  private record Key(SourceFile file, CsvOptions options) {}

  private final FileSystem fileSystem;
  private final Cache<Key, CsvFile> files =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_FILES).softValues().build();

  public CsvFiles(FileSystem fileSystem) {
    this.fileSystem = fileSystem;
  }

  CsvFile get(SourceFile file, CsvOptions options) {
    return files.get(
        new Key(file, options),
        key -> new CsvFile(new TextFile(fileSystem, file, options.encoding()), options));
  }
}
