package io.halite.catalog;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A loaded version, pinned on disk by one OS lock for as long as anyone here refers to it. */
final class Snapshot {
  private final VersionStore.Stored stored;
  private final Path file;
  private final Path successor;
  private final FolderLocks.Hold pin;
  private final Set<Snapshot> live;
  private final AtomicInteger references = new AtomicInteger(1);

  /** Starts with one reference, and is a member of {@code live} until it has none. */
  Snapshot(VersionStore.Stored stored, Folder folder, FolderLocks.Hold pin, Set<Snapshot> live) {
    this.stored = stored;
    this.file = folder.version(stored.version().number());
    this.successor = folder.version(stored.version().number() + 1);
    this.pin = pin;
    this.live = live;
    live.add(this);
  }

  CatalogVersion version() {
    return stored.version();
  }

  Set<String> objects() {
    return stored.objects();
  }

  /**
   * Clean-up keeps the successor of a pinned version, so looking for that one file is enough. The
   * second test notices a lock that the OS has dropped, or a folder that has gone.
   */
  boolean isLatest() {
    return !isEnded() && !Files.isRegularFile(successor) && Files.isRegularFile(file);
  }

  boolean isEnded() {
    return references.get() <= 0;
  }

  /** Adds a reference, unless the last has gone. */
  boolean retain() {
    int count = references.get();
    while (count > 0 && !references.compareAndSet(count, count + 1)) {
      count = references.get();
    }
    return count > 0;
  }

  void release() {
    if (references.decrementAndGet() == 0) {
      end();
    }
  }

  /** Drops every reference. */
  void end() {
    references.set(0);
    live.remove(this);
    pin.close();
  }
}
