package io.halite.catalog;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** File operations whose effects outlast a power cut. */
public final class Durable {
  static final String TEMPORARY = ".tmp";

  /** The waits before it add up to about four seconds. */
  private static final int LONGEST_WAIT_MILLIS = 400;

  private Durable() {}

  /** Makes a file appear whole or not at all. Its name lasts once the directory is synced. */
  static void write(Path file, byte[] bytes) throws IOException {
    Path temporary = temporary(file);
    Files.write(temporary, bytes);
    force(temporary, WRITE);
    replace(temporary, file);
  }

  /**
   * Renames a file in one step, over any other. Windows refuses while a reader or a virus scanner
   * has either open, so there it tries for a few seconds.
   */
  public static void replace(Path from, Path to) throws IOException {
    for (int wait = 1; ; wait += 1 + wait / 8) {
      try {
        Files.move(from, to, ATOMIC_MOVE, REPLACE_EXISTING);
        return;
      } catch (FileSystemException refused) {
        if (isPosix(to) || refused instanceof NoSuchFileException || wait > LONGEST_WAIT_MILLIS) {
          throw refused;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(wait));
      }
    }
  }

  static Path temporary(Path file) {
    return file.resolveSibling(file.getFileName() + TEMPORARY);
  }

  static void createDirectories(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      createDirectories(parent);
      Files.createDirectories(directory);
      syncDirectory(parent);
    }
  }

  /** Syncs files, and then the directories that name them. */
  public static void syncAll(Iterable<Path> files) throws IOException {
    Set<Path> directories = new HashSet<>();
    for (Path file : files) {
      force(file, WRITE);
      directories.add(file.getParent());
    }
    for (Path directory : directories) {
      syncDirectory(directory);
    }
  }

  public static void syncDirectory(Path directory) throws IOException {
    // Windows cannot open a directory, and journals its changes anyway.
    if (isPosix(directory)) {
      force(directory, READ);
    }
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** An interrupt closes a channel, but must not leave a published version unsynced. */
  private static void force(Path path, OpenOption mode) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try (FileChannel channel = FileChannel.open(path, mode)) {
          channel.force(true);
          return;
        } catch (ClosedByInterruptException again) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
