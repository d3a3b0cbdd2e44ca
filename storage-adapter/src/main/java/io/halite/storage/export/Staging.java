package io.halite.storage.export;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.catalog.Durable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A private folder beside a target, in which a file or folder is written and from which it is then
 * renamed into place. Tables skip it, since its name starts with a point.
 */
final class Staging implements AutoCloseable {
  private final Path target;
  private final Path folder;

  Staging(Path target) throws IOException {
    this.target = target;
    folder = Files.createTempDirectory(Objects.requireNonNull(target.getParent()), ".halite-copy-");
  }

  /** Where to write. Nothing is there yet. */
  Path path() {
    return folder.resolve("rows");
  }

  void publish(boolean overwrite) throws IOException {
    try (Stream<Path> written = Files.walk(path())) {
      Durable.syncAll(written.filter(Files::isRegularFile).toList());
    }
    if (Files.exists(target)) {
      takePermissions();
    }
    if (Files.isDirectory(path()) && Files.isDirectory(target)) {
      Files.delete(target); // It fails unless the folder is still empty.
    }
    if (overwrite) {
      Durable.replace(path(), target);
    } else {
      Files.move(path(), target);
    }
    Durable.syncDirectory(Objects.requireNonNull(target.getParent()));
  }

  /** Otherwise replacing a private file would open it to others. */
  private void takePermissions() throws IOException {
    PosixFileAttributeView posix = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    AclFileAttributeView list = Files.getFileAttributeView(target, AclFileAttributeView.class);
    if (posix != null) {
      Files.setPosixFilePermissions(path(), posix.readAttributes().permissions());
    } else if (list != null) {
      Files.setAttribute(path(), "acl:acl", list.getAcl());
    }
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
