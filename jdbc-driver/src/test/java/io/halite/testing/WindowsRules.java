package io.halite.testing;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.halite.testing.WatchedFileSystem.Operation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A drive in memory. Jimfs gives it Windows' paths, names and attributes, and no way to sync a
 * folder. This adds that an open file cannot be deleted, renamed or replaced, nor can any folder
 * above it.
 */
public final class WindowsRules implements WatchedFileSystem.Watcher, Closeable {
  private final FileSystem memory =
      Jimfs.newFileSystem(
          Configuration.windows().toBuilder().setAttributeViews("basic", "dos", "acl").build());
  private final WatchedFileSystem drive = new WatchedFileSystem(memory);
  private final Multiset<Path> open = ConcurrentHashMultiset.create();
  private final Queue<String> opened = new ConcurrentLinkedQueue<>();
  private final Queue<String> refused = new ConcurrentLinkedQueue<>();

  public WindowsRules() {
    drive.watch(this);
  }

  /** A relative path starts at {@code C:\work}. */
  public Path path(String text) {
    return drive.getPath(text).toAbsolutePath();
  }

  public List<String> openFiles() {
    return open.stream().map(Path::toString).toList();
  }

  public List<String> everOpened() {
    return List.copyOf(opened);
  }

  /** The open files that something has tried to remove. */
  public List<String> refusals() {
    return List.copyOf(refused);
  }

  @Override
  public void before(Operation operation, Path path) throws IOException {
    String name = String.valueOf(path.getFileName());
    if (operation == Operation.WRITE
        && name.matches("(?i).*\\.|(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?")) {
      throw new FileSystemException(path.toString(), null, "Windows keeps no such name");
    }
  }

  @Override
  public void beforeRemoving(Path path) throws IOException {
    Path removed = path.toAbsolutePath().normalize();
    if (open.stream().anyMatch(file -> file.startsWith(removed))) {
      refused.add(removed.toString());
      throw new FileSystemException(path.toString(), null, "it is being used by another process");
    }
  }

  @Override
  public Closeable opened(Path path, Set<? extends OpenOption> options) {
    Path file = path.toAbsolutePath().normalize();
    open.add(file);
    opened.add(file.toString());
    return () -> {
      open.remove(file);
      if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
        Files.deleteIfExists(file);
      }
    };
  }

  @Override
  public void close() throws IOException {
    memory.close();
  }
}
