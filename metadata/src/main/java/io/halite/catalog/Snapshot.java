package io.halite.catalog;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** A loaded version, pinned on disk by one OS lock for as long as anyone here refers to it. */
final class Snapshot {
  private final VersionStore.Stored stored;
  private final Path file;
  private final Path successor;
  private final FolderLocks.Hold pin;
  private final Set<Snapshot> live;
  private final ReferenceCount references = new ReferenceCount();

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
    return references.isEmpty();
  }

  /** Adds a reference, unless the last has gone. */
  boolean retain() {
    return references.retain();
  }

  void release() {
    if (references.release()) {
      end();
    }
  }

  /** Drops every reference. */
  void end() {
    references.releaseAll();
    live.remove(this);
    pin.close();
  }
}
