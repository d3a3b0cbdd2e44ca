package io.halite.catalog;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.error.ErrorCode;
import io.halite.segment.DataFile;
import io.halite.table.FileVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32C;

/**
 * Copies one leased version to a new database folder. The version's own file goes last, so a copy
 * that a crash cut short is refused when it is opened.
 */
public final class Backup {
  private static final int BLOCK_BYTES = 256 << 10;

  /**
   * What was copied.
   *
   * @param files of cubes and sources, which take {@code bytes}
   * @param damagedFiles cube files that were missing or failed their checksum
   */
  public record Summary(long version, int files, long bytes, int damagedFiles) {}

  private final Folder from;
  private final Folder to;
  private final Runnable checkCancelled;
  private final List<Path> copies = new ArrayList<>();
  private final byte[] block = new byte[BLOCK_BYTES];
  private long bytes;
  private int damaged;

  private Backup(Folder from, Folder to, Runnable checkCancelled) {
    this.from = from;
    this.to = to;
    this.checkCancelled = checkCancelled;
  }

  /**
   * Copies to a folder that is absent or empty, and leaves it empty after a failure.
   *
   * @param sources the source files that lie inside the database's folder, and so move with it
   */
  public static Summary write(
      Catalog catalog,
      Lease lease,
      Map<Path, FileVersion> sources,
      Path target,
      Runnable checkCancelled) {
    Folder from = new Folder(catalog.folder());
    Folder to = new Folder(target.toAbsolutePath().normalize());
    Backup backup = new Backup(from, to, checkCancelled);
    try {
      backup.reserve();
      try {
        return backup.copy(lease.version(), sources);
      } catch (IOException | RuntimeException e) {
        backup.discard(e);
        throw e;
      }
    } catch (IOException e) {
      throw from.failure("make the backup " + to.root() + " of", e);
    }
  }

  private void reserve() throws IOException {
    Path root = to.root();
    if (Files.exists(root) && (!Files.isDirectory(root) || !Folder.list(root).isEmpty())) {
      throw ErrorCode.DUPLICATE_FILE.error(root + " exists already; name a new or empty folder");
    }
    if (root.startsWith(from.root())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          root + " is inside the database's folder; name one outside it");
    }
    Durable.createDirectories(root);
    // This fails for the second of two backups to one folder, before it has anything to remove.
    Files.createDirectory(to.catalog());
  }

  private Summary copy(CatalogVersion version, Map<Path, FileVersion> sources) throws IOException {
    Durable.syncDirectory(to.root());
    Durable.createDirectories(to.versions());
    Durable.createDirectories(to.objects());
    Path unfinished = to.objects().resolve("backup" + Durable.TEMPORARY);
    Durable.syncAll(List.of(Files.createFile(unfinished), Files.createFile(to.lockFile())));
    for (DataFile file : version.storedFiles()) {
      copyCubeFile(file);
    }
    for (Map.Entry<Path, FileVersion> source : sources.entrySet()) {
      copySource(source.getKey(), source.getValue());
    }
    Durable.syncAll(copies);
    new VersionStore(to).write(version, Set.of());
    Durable.syncDirectory(to.versions());
    Files.delete(unfinished);
    return new Summary(version.number(), copies.size(), bytes, damaged);
  }

  /** A damaged file is as harmless in the copy as it is here, so it does not stop the rest. */
  private void copyCubeFile(DataFile file) throws IOException {
    Path path = from.root().resolve(file.path());
    if (Files.notExists(path) || copyFile(path) != file.checksum()) {
      damaged++;
    }
  }

  /** The time is part of the file's identity, so without it the copy's cubes would be stale. */
  private void copySource(Path path, FileVersion version) throws IOException {
    try {
      copyFile(path);
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      FileTime time = now.lastModifiedTime();
      if (now.size() == version.size() && time.to(NANOSECONDS) == version.modifiedNanos()) {
        Files.setLastModifiedTime(copyOf(path), time);
        return;
      }
    } catch (NoSuchFileException removed) {
      // That is a change like any other.
    }
    throw ErrorCode.CONCURRENT_CHANGE.error(
        path + " has changed; run the backup again, after REFRESH TABLE if its table is pinned");
  }

  /** Gives the checksum of what it copied. */
  private long copyFile(Path path) throws IOException {
    Path copy = copyOf(path);
    Durable.createDirectories(Objects.requireNonNull(copy.getParent()));
    CRC32C checksum = new CRC32C();
    try (InputStream in = Files.newInputStream(path);
        OutputStream out = Files.newOutputStream(copy, CREATE_NEW, WRITE)) {
      for (int count = in.read(block); count >= 0; count = in.read(block)) {
        checkCancelled.run();
        checksum.update(block, 0, count);
        out.write(block, 0, count);
        bytes += count;
      }
    }
    copies.add(copy);
    return checksum.getValue();
  }

  private Path copyOf(Path path) {
    return to.root().resolve(from.root().relativize(path));
  }

  private void discard(Exception cause) {
    try {
      MoreFiles.deleteDirectoryContents(to.root(), RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }
}
