package io.halite.catalog;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes the files that no version, reader or job needs. It runs under the writer's lock. */
final class Collector {
  private final Folder folder;
  private final VersionStore store;
  private final FolderLocks locks;
  private final Set<Path> needed = new HashSet<>();
  private @Nullable FileSystemException firstRefusal;

  Collector(Folder folder, VersionStore store, FolderLocks locks) {
    this.folder = folder;
    this.store = store;
    this.locks = locks;
  }

  /** Fails for a file that the system refuses to remove, but only once all the others are gone. */
  void collect() throws IOException {
    // An older version goes only once the latest is sure to outlast a power cut.
    Durable.syncDirectory(folder.versions());
    NavigableSet<Long> numbers = folder.versionNumbers();
    for (long number : numbers) {
      if (number == numbers.last() || locks.hasReader(number)) {
        keep(number);
      }
    }
    sweepCatalog(folder.versions());
    sweepCatalog(folder.objects());
    sweepWorkspaces(folder.cubes());
    sweepWorkspaces(folder.tables());
    if (firstRefusal != null) {
      throw firstRefusal;
    }
  }

  private void sweepWorkspaces(Path parent) throws IOException {
    if (Files.isDirectory(parent)) {
      for (Path entry : Folder.list(parent)) {
        OptionalLong workspace =
            needed.contains(entry) ? OptionalLong.empty() : Folder.workspaceOf(entry);
        if (workspace.isPresent() && !locks.isOpenWorkspace(workspace.getAsLong())) {
          sweepData(entry);
        }
      }
    }
  }

  private void keep(long number) throws IOException {
    VersionStore.Stored stored = store.read(number, CatalogVersion.EMPTY);
    needed.add(folder.version(number));
    // The version's readers watch for this file to learn that they are behind.
    needed.add(folder.version(number + 1));
    stored.objects().forEach(hash -> needed.add(folder.object(hash)));
    stored.version().storedFiles().forEach(file -> needed.add(folder.root().resolve(file.path())));
  }

  private void sweepCatalog(Path directory) throws IOException {
    for (Path file : Folder.list(directory)) {
      String name = file.getFileName().toString();
      if (!needed.contains(file) && (name.endsWith(".json") || name.endsWith(Durable.TEMPORARY))) {
        remove(file);
      }
    }
  }

  /** Whether nothing is left at the path. */
  private boolean sweepData(Path path) throws IOException {
    if (needed.contains(path)) {
      return false;
    }
    boolean empty = true;
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      for (Path entry : Folder.list(path)) {
        empty &= sweepData(entry);
      }
    }
    return empty && remove(path);
  }

  /** Windows keeps a file that any program has open, and says so as vaguely as of a bad disk. */
  private boolean remove(Path path) throws IOException {
    try {
      Files.deleteIfExists(path);
      return true;
    } catch (FileSystemException refusal) {
      firstRefusal = firstRefusal == null ? refusal : firstRefusal;
      return false;
    }
  }
}
