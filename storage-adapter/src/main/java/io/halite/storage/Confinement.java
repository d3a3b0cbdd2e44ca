package io.halite.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.Roots;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Refuses a table whose files have come to lie outside the roots of the user who defined it. */
final class Confinement {
  private final Path database;

  /** By the identity of a list of files, which is the same while they do not change. */
  private final Cache<List<SourceFile>, Set<Roots>> passed =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  Confinement(Path database) {
    this.database = database;
  }

  List<SourceFile> check(ExternalTable table, List<SourceFile> files) {
    Roots roots = table.roots();
    if (roots == null) {
      return files;
    }
    Set<Roots> known = passed.get(files, absent -> ConcurrentHashMap.newKeySet());
    if (!known.contains(roots)) {
      files.stream().map(SourceFile::location).forEach(guard(table));
      known.add(roots);
    }
    return files;
  }

  /** Refuses each location that the table must not read. */
  Consumer<String> guard(ExternalTable table) {
    Roots roots = table.roots();
    if (roots == null) {
      return anywhere -> {};
    }
    // The files in the database's folder move with it.
    Predicate<String> holds = roots.and(database).holder(database.getFileSystem());
    return location -> {
      if (!holds.test(location)) {
        throw ErrorCode.PERMISSION_DENIED.error(
            "Permission denied: a file of table \""
                + table.name()
                + "\" lies outside the folders in which its creator could name files");
      }
    };
  }
}
