package io.halite.catalog;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An open database folder. Any number of threads, catalogs and processes may share one. */
public final class Catalog implements AutoCloseable {
  private final Folder folder;
  private final VersionStore store;
  private final FolderLocks locks;
  private final boolean readOnly;
  private final Set<Snapshot> snapshots = ConcurrentHashMap.newKeySet();

  /** Has one reference of this catalog's own; null once closed. */
  private volatile @Nullable Snapshot latest;

  private volatile boolean isCleanUpFailing;

  private Catalog(Folder folder, FolderLocks locks, boolean readOnly) {
    this.readOnly = readOnly;
    this.folder = folder;
    this.store = new VersionStore(folder);
    this.locks = locks;
  }

  /**
   * Opens the database in a folder, creating both if they are absent. One that this process may not
   * write to is opened for reading.
   */
  public static Catalog open(Path path) {
    return open(path, /* readOnly= */ false);
  }

  /** With {@code readOnly}, the database must exist, and nothing in its folder is ever written. */
  public static Catalog open(Path path, boolean readOnly) {
    Folder folder = new Folder(path.toAbsolutePath().normalize());
    if (Files.exists(folder.root()) && !Files.isDirectory(folder.root())) {
      throw ErrorCode.IO_ERROR.error(
          "cannot open the database " + folder.root() + ": it is a file, not a folder");
    }
    try {
      boolean reading = readOnly || folder.isWriteProtected();
      if (!reading) {
        Durable.createDirectories(folder.versions());
        Durable.createDirectories(folder.objects());
      } else if (!Files.isDirectory(folder.versions())) {
        throw ErrorCode.UNDEFINED_FILE.error(
            "there is no database in " + folder.root() + ", and reading alone cannot create one");
      }
      Catalog catalog = new Catalog(folder, FolderLocks.open(folder.lockFile(), reading), reading);
      try {
        catalog.initialize();
        return catalog;
      } catch (IOException | RuntimeException e) {
        catalog.locks.close();
        throw e;
      }
    } catch (IOException e) {
      throw folder.failure("open", e);
    }
  }

  /** The absolute path of the database folder. */
  public Path folder() {
    return folder.root();
  }

  /** Where statements may put temporary files; null if the database is read-only. */
  public @Nullable Path spillFolder() {
    return readOnly ? null : folder.spill();
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** Refuses a change to a database that is closed, or open for reading alone. */
  public void checkWritable() {
    openSnapshot();
    if (readOnly) {
      throw ErrorCode.READ_ONLY.error(
          "the database "
              + folder.root()
              + " is read-only here; open it with write permission and without read_only=true");
    }
  }

  /** Its writing methods are for a catalog that is writable, as {@link #history}'s are. */
  public JobStore jobs() {
    return new JobStore(folder, locks);
  }

  public HistoryStore history() {
    return new HistoryStore(folder, locks);
  }

  /**
   * The latest version that any process has committed. To read the data files that it lists, take a
   * {@link #lease} instead.
   */
  public CatalogVersion current() {
    return latestSnapshot().version();
  }

  /** The latest version, whose files no process removes until the lease is closed. */
  public Lease lease() {
    while (true) {
      Snapshot snapshot = latestSnapshot();
      if (snapshot.retain()) {
        return new Lease(snapshot);
      }
    }
  }

  /**
   * Applies an edit to the latest version while no other writer can, and publishes the result. If
   * this throws, nothing has changed.
   */
  public CatalogVersion commit(UnaryOperator<CatalogVersion> edit) {
    return commit(edit, /* cleansUp= */ true);
  }

  /**
   * The same without the clean-up, which looks at every file in the folder. Whoever commits this
   * often calls {@link #collectGarbage} now and then.
   */
  public CatalogVersion commitWithoutCleanUp(UnaryOperator<CatalogVersion> edit) {
    return commit(edit, /* cleansUp= */ false);
  }

  private CatalogVersion commit(UnaryOperator<CatalogVersion> edit, boolean cleansUp) {
    checkWritable();
    try (FolderLocks.Hold writing = locks.awaitWriter()) {
      Snapshot base = refresh();
      CatalogVersion next = edit.apply(base.version()).succeeding(base.version());
      if (next.number() == base.version().number()) {
        return next;
      }
      try {
        install(publish(next, base.objects()));
      } finally {
        // After a failure too, since a full disk wants its space back.
        if (cleansUp) {
          collect(writing);
        }
      }
      return next;
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
  }

  /** A new folder for a job's data files, which clean-up spares until it is closed. */
  public Workspace newWorkspace(String modelName) {
    checkWritable();
    try {
      return Workspace.create(this, folder, locks, modelName);
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
  }

  /** Removes the files that no version, reader or job needs, unless a writer is about to. */
  public void collectGarbage() {
    try (FolderLocks.Hold writing = readOnly ? null : locks.tryWriter()) {
      if (writing != null && latest != null) {
        refresh();
        collect(writing);
      }
    } catch (IOException | HaliteException postponed) {
      // Unneeded files do no harm, and the next commit tries again.
    }
  }

  /** The same, but only if some version other than the latest is left. */
  public void collectOldVersions() {
    if (folder.hasOldVersions()) {
      collectGarbage();
    }
  }

  /** Ends every lease too. */
  @Override
  public void close() {
    Snapshot last = latest;
    if (last == null) {
      return;
    }
    snapshots.forEach(Snapshot::end);
    collectOldVersions();
    synchronized (this) {
      if (latest != null) {
        latest = null;
        snapshots.forEach(Snapshot::end);
        locks.close();
      }
    }
  }

  private void initialize() throws IOException {
    if (!readOnly && folder.versionNumbers().isEmpty()) {
      try (FolderLocks.Hold writing = locks.awaitWriter()) {
        writing.check();
        if (folder.versionNumbers().isEmpty()) {
          folder.checkUnused();
          store.write(CatalogVersion.EMPTY, Set.of());
        }
      }
    }
    latest = load(CatalogVersion.EMPTY);
  }

  private Snapshot openSnapshot() {
    Snapshot snapshot = latest;
    if (snapshot == null) {
      throw ErrorCode.CONNECTION_CLOSED.error("the database " + folder.root() + " is closed");
    }
    return snapshot;
  }

  private Snapshot latestSnapshot() {
    Snapshot snapshot = openSnapshot();
    try {
      return snapshot.isLatest() ? snapshot : refresh();
    } catch (IOException e) {
      throw folder.failure("read", e);
    }
  }

  private synchronized Snapshot refresh() throws IOException {
    Snapshot known = openSnapshot();
    if (known.isEnded() || folder.latestNumber() != known.version().number()) {
      latest = load(known.version());
      known.release();
    }
    return openSnapshot();
  }

  private synchronized void install(Snapshot published) {
    Snapshot known = latest;
    // Another thread may have seen the new version on disk and loaded it already.
    if (known == null || known.version().number() >= published.version().number()) {
      published.release();
    } else {
      latest = published;
      known.release();
    }
  }

  private Snapshot load(CatalogVersion previous) throws IOException {
    while (true) {
      long number = folder.latestNumber();
      FolderLocks.Hold pin = locks.awaitReader(number);
      Snapshot loaded = null;
      try {
        // Clean-up may have taken the version before it was pinned, but not if it is still last.
        if (folder.latestNumber() == number) {
          loaded = new Snapshot(store.read(number, previous), folder, pin, snapshots);
          return loaded;
        }
      } finally {
        if (loaded == null) {
          pin.close();
        }
      }
    }
  }

  /** The version is pinned first, so that nothing can fail once it is published. */
  private Snapshot publish(CatalogVersion next, Set<String> onDisk) throws IOException {
    FolderLocks.Hold pin = locks.awaitReader(next.number());
    try {
      return new Snapshot(store.write(next, onDisk), folder, pin, snapshots);
    } catch (IOException | RuntimeException e) {
      pin.close();
      throw e;
    }
  }

  private void collect(FolderLocks.Hold writing) {
    try {
      writing.check();
      new Collector(folder, store, locks).collect();
      isCleanUpFailing = false;
    } catch (FileSystemException refusal) {
      // Every commit tries again, so a lasting cause is told only once.
      if (!isCleanUpFailing) {
        System.getLogger(Catalog.class.getName())
            .log(
                System.Logger.Level.WARNING,
                "Files that nothing needs are left in " + folder.root() + ": " + refusal);
      }
      isCleanUpFailing = true;
    } catch (IOException | HaliteException postponed) {
      // Unneeded files do no harm, and the next commit tries again.
    }
  }
}
