package io.halite.storage.file;

import static java.util.Objects.requireNonNull;

import io.halite.engine.exec.Execution;
import io.halite.table.FileVersion;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileSystem;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The current files at one location. While nothing changes, a call costs one look at each file and
 * folder, and returns the same list object.
 *
 * <p>A write within one clock tick of the last may leave a file's times as they were. So every
 * version carries a content check, which depends on the bytes alone and is thus the same whenever
 * it is taken. It covers all of a small file, and is taken again until the tick has passed. Of a
 * large file it covers only the ends, so the listing waits for the tick to pass instead, and the
 * version has the time of the last change too, which no program can put back.
 */
public final class Listing implements Lister {
  private static final int ATTEMPTS = 4;

  private final FileSystem fileSystem;
  private final String location;
  private final Predicate<String> isForeign;
  private volatile @Nullable Snapshot latest;

  /**
   * @param seenAt the {@link System#nanoTime} by which the stamp was first seen
   * @param settled whether any write since the last look must alter the stamp
   * @param file absent for a folder
   */
  private record Entry(Stamp stamp, long seenAt, boolean settled, @Nullable SourceFile file) {}

  private record Snapshot(Map<Path, Entry> entries, List<SourceFile> files, Watch watch) {}

  /** {@code isForeign} names the files that a folder holds beside its data. */
  public Listing(FileSystem fileSystem, String location, Predicate<String> isForeign) {
    this.fileSystem = fileSystem;
    this.location = location;
    this.isForeign = isForeign;
  }

  @Override
  public List<SourceFile> files(Execution helpers) {
    Snapshot known = latest;
    return known != null && known.watch.seesNoChange(helpers) ? known.files : refresh();
  }

  /** True only if {@link #files} would return this very list. It never walks, and never fails. */
  @SuppressWarnings("ReferenceEquality")
  public boolean stillHas(List<SourceFile> files, Execution helpers) {
    Snapshot known = latest;
    return known != null && known.files == files && known.watch.seesNoChange(helpers);
  }

  private synchronized List<SourceFile> refresh() {
    Snapshot before = latest;
    Map<Path, Entry> entries = before == null ? Map.of() : before.entries;
    for (int attempt = 1; ; attempt++) {
      long started = System.nanoTime();
      long now = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
      FileWalk walk = new FileWalk(fileSystem, location, isForeign);
      entries = compare(walk, entries, started, now);
      Path unready = describeFiles(walk, entries, now);
      if (unready == null) {
        List<SourceFile> files = new ArrayList<>();
        for (Path path : walk.files.values()) {
          files.add(requireNonNull(requireNonNull(entries.get(path)).file));
        }
        Snapshot after =
            new Snapshot(
                entries,
                before != null && before.files.equals(files) ? before.files : List.copyOf(files),
                new Watch(walk, entries.values().stream().allMatch(Entry::settled)));
        latest = after;
        return after.files;
      }
      if (attempt == ATTEMPTS) {
        throw FileErrors.changed(unready);
      }
    }
  }

  /** Keeps the entries that are known not to have changed, and makes the others afresh. */
  private static Map<Path, Entry> compare(
      FileWalk walk, Map<Path, Entry> earlier, long started, long now) {
    long seenAt = System.nanoTime();
    Map<Path, Entry> entries = new HashMap<>();
    walk.stamps.forEach(
        (path, stamp) -> {
          Entry old = earlier.get(path);
          boolean aged = stamp.unsettledNanos(now) == 0;
          if (old == null || !old.stamp.equals(stamp)) {
            entries.put(path, new Entry(stamp, seenAt, aged, null));
          } else if (old.settled) {
            entries.put(path, old);
          } else {
            boolean watched = started - old.seenAt >= stamp.tickNanos();
            entries.put(path, new Entry(stamp, old.seenAt, aged || watched, null));
          }
        });
    return entries;
  }

  /** Gives each file its version. Returns a file for whose sake to walk again, if there is one. */
  private static @Nullable Path describeFiles(FileWalk walk, Map<Path, Entry> entries, long now) {
    Path unready = null;
    long wait = 0;
    for (Map.Entry<String, Path> found : walk.files.entrySet()) {
      Path path = found.getValue();
      Entry entry = requireNonNull(entries.get(path));
      Stamp stamp = entry.stamp;
      if (!entry.settled && !LocalBytes.isCheckedWhole(stamp.size())) {
        unready = path;
        wait = Math.max(wait, stamp.unsettledNanos(now));
      } else if (entry.file == null || !entry.file.version().path().equals(found.getKey())) {
        try {
          String check = LocalBytes.contentCheck(path, stamp.size());
          Long changed = LocalBytes.isCheckedWhole(stamp.size()) ? null : stamp.changedNanos();
          FileVersion version =
              new FileVersion(
                  found.getKey(), stamp.size(), stamp.modifiedNanos(), check, changed, null);
          SourceFile file = new SourceFile(path.toString(), version);
          entries.put(path, new Entry(stamp, entry.seenAt, entry.settled, file));
        } catch (NoSuchFileException | EOFException changed) {
          unready = path;
        } catch (IOException e) {
          throw FileErrors.failed("read", path, e);
        }
      }
    }
    if (unready != null) {
      sleep(wait, unready);
    }
    return unready;
  }

  private static void sleep(long nanos, Path reason) {
    try {
      // The wall clock is read in whole milliseconds.
      Thread.sleep(TimeUnit.NANOSECONDS.toMillis(nanos) + 2);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw FileErrors.failed("list", reason, new InterruptedIOException());
    }
  }
}
