package io.halite.catalog;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.halite.error.ErrorCode;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Locks on single bytes of a folder's lock file: one for the writer, and one for each version,
 * workspace and job in use. The OS frees them when a process dies.
 *
 * <p>Only {@code tryLock} touches the channel, because an interrupt during a call that blocks would
 * close it and drop every lock.
 */
final class FolderLocks {
  static final int WORKSPACE_BITS = 60;
  private static final long WRITER = 0;
  private static final long VERSIONS = 1;
  private static final long JOB_IDS = 1L << 59;
  private static final long TIMERS = JOB_IDS + 1;
  private static final long HISTORY = JOB_IDS + 2;
  private static final long JOBS = 1L << 60;
  private static final long MODELS = 1L << 61;
  private static final long WORKSPACES = 1L << 62;
  private static final long POLL_NANOS = 1_000_000;

  /**
   * POSIX locks belong to the process, and closing any channel on a file drops them all. So the
   * catalogs that open one folder must share one channel, which only a static can arrange.
   */
  private static final Map<Object, FolderLocks> OPEN = new HashMap<>();

  private final Object key;
  private final Path file;

  /** Null for a reader of a folder that has no lock file, and so no writer. */
  private final @Nullable FileChannel channel;

  private final boolean writable;
  private final Map<Long, Held> held = new HashMap<>();
  private int users;

  /** A locked byte, and how many holds share it. */
  private static final class Held {
    private final boolean shared;
    private final @Nullable FileLock lock;
    private int holds;

    Held(boolean shared, @Nullable FileLock lock) {
      this.shared = shared;
      this.lock = lock;
    }
  }

  /** One claim on a byte. Closing it twice is harmless. */
  final class Hold implements Claim {
    private final long position;
    private final Held claim;
    private boolean closed;

    private Hold(long position, Held claim) {
      this.position = position;
      this.claim = claim;
      claim.holds++;
    }

    /** Fails if closing the database has taken the lock away. */
    void check() throws IOException {
      if (channel == null || !channel.isOpen()) {
        throw new ClosedChannelException();
      }
    }

    @Override
    public void close() {
      synchronized (FolderLocks.this) {
        if (!closed && --claim.holds == 0) {
          held.remove(position);
          unlock(claim.lock);
        }
        closed = true;
      }
    }
  }

  private FolderLocks(Object key, Path file, @Nullable FileChannel channel, boolean writable) {
    this.key = key;
    this.file = file;
    this.channel = channel;
    this.writable = writable;
  }

  static FolderLocks open(Path file, boolean readOnly) throws IOException {
    synchronized (OPEN) {
      boolean exists = !Files.notExists(file);
      if (readOnly && !exists) {
        return new FolderLocks(file, file, null, /* writable= */ false);
      }
      FolderLocks locks = exists ? OPEN.get(identity(file)) : null;
      if (locks == null) {
        boolean writable = !exists || Files.isWritable(file);
        FileChannel channel =
            writable ? FileChannel.open(file, CREATE, READ, WRITE) : FileChannel.open(file, READ);
        try {
          locks = new FolderLocks(identity(file), file, channel, writable);
        } catch (IOException e) {
          channel.close();
          throw e;
        }
        OPEN.put(locks.key, locks);
      }
      locks.users++;
      return locks;
    }
  }

  void close() {
    synchronized (OPEN) {
      if (channel != null && --users == 0) {
        OPEN.remove(key);
        try {
          channel.close();
        } catch (IOException harmless) {
          // Nothing was ever written to the file.
        }
      }
    }
  }

  Hold awaitWriter() throws IOException {
    return await(WRITER, false);
  }

  @Nullable Hold tryWriter() throws IOException {
    return attempt(WRITER, false);
  }

  Hold awaitReader(long version) throws IOException {
    return await(VERSIONS + version, true);
  }

  Hold awaitWorkspace(long id) throws IOException {
    return await(WORKSPACES + id, false);
  }

  Hold awaitJobIds() throws IOException {
    return await(JOB_IDS, false);
  }

  Hold awaitJob(long id) throws IOException {
    return await(JOBS + id, false);
  }

  @Nullable Hold tryJob(long id) throws IOException {
    return attempt(JOBS + id, false);
  }

  /** Null if the job has an owner; otherwise it gets none while this is held. */
  @Nullable Hold tryObserveJob(long id) throws IOException {
    return attempt(JOBS + id, true);
  }

  @Nullable Hold tryModel(long hash) throws IOException {
    return attempt(MODELS + (hash & (MODELS - 1)), false);
  }

  @Nullable Hold tryTimers() throws IOException {
    return attempt(TIMERS, false);
  }

  Hold awaitHistory(boolean shared) throws IOException {
    return await(HISTORY, shared);
  }

  boolean hasReader(long version) throws IOException {
    return isHeld(VERSIONS + version);
  }

  boolean isOpenWorkspace(long id) throws IOException {
    return isHeld(WORKSPACES + id);
  }

  private boolean isHeld(long position) throws IOException {
    try (Hold probe = attempt(position, false)) {
      return probe == null;
    }
  }

  private Hold await(long position, boolean shared) throws IOException {
    while (true) {
      Hold hold = attempt(position, shared);
      if (hold != null) {
        return hold;
      }
      if (Thread.currentThread().isInterrupted()) {
        throw ErrorCode.CANCELLED.error("interrupted while waiting for the lock " + file);
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private synchronized @Nullable Hold attempt(long position, boolean shared) throws IOException {
    if (!shared && !writable) {
      throw new AccessDeniedException(file.toString(), null, "the folder is read-only");
    }
    Held claim = held.get(position);
    if (claim != null) {
      return shared && claim.shared ? new Hold(position, claim) : null;
    }
    FileLock lock = null;
    try {
      if (channel != null) {
        lock = channel.tryLock(position, 1, shared);
        if (lock == null) {
          return null;
        }
      }
    } catch (OverlappingFileLockException e) {
      // A copy of this class in another class loader has the byte. A reader goes on under its lock.
      if (!shared) {
        return null;
      }
    }
    claim = new Held(shared, lock);
    held.put(position, claim);
    return new Hold(position, claim);
  }

  private static void unlock(@Nullable FileLock lock) {
    try {
      if (lock != null) {
        lock.release();
      }
    } catch (IOException gone) {
      // The channel is closed, and its locks went with it.
    }
  }

  /** Equal for all paths to one file, and not for a new file at the same path. */
  private static Object identity(Path file) throws IOException {
    Object inode = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    return List.of(file.getFileSystem(), inode == null ? file.toRealPath() : inode);
  }
}
