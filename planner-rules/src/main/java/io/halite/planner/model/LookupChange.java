package io.halite.planner.model;

import static java.util.Objects.requireNonNull;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Scratch;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Lists;
import io.halite.segment.DataFile;
import io.halite.segment.LookupVersion;
import io.halite.segment.Run;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which runs' keys have other rows in some later files of a lookup than in its recorded version.
 */
final class LookupChange {
  private final FlatTable.Lookup lookup;
  private final int join;
  private final LookupVersion recorded;
  private final List<SourceFile> files;
  private final Storage storage;
  private final Map<String, Boolean> touchedByKeyFile = new ConcurrentHashMap<>();

  LookupChange(
      FlatTable flat, int join, LookupVersion recorded, List<SourceFile> files, Storage storage) {
    this.lookup = flat.lookups().get(join);
    this.join = join;
    this.recorded = recorded;
    this.files = files;
    this.storage = storage;
  }

  boolean isBetween(LookupVersion otherRecorded, List<SourceFile> otherFiles) {
    return recorded.equals(otherRecorded) && files.equals(otherFiles);
  }

  /** Whether some row of the run may have looked up a changed key. */
  boolean touches(Run run) {
    DataFile keys = run.keys();
    return keys == null || touchedByKeyFile.getOrDefault(keys.path(), true);
  }

  /** Decides, in one reading of the lookup, for all those of the runs that are new to it. */
  synchronized void examine(List<Run> runs) {
    List<Run> open =
        Lists.filter(
            runs,
            run ->
                !run.outdated()
                    && run.keys() != null
                    && !touchedByKeyFile.containsKey(keysOf(run).path()));
    if (open.isEmpty()) {
      return;
    }
    Set<String> unchanged = new HashSet<>();
    Execution execution =
        new Execution(Runnable::run, 1, Execution.DEFAULT_BATCH_SIZE, storage.pool());
    try (Scratch unused = execution.scratch()) {
      findUnchanged(open, unchanged, execution);
    } catch (HaliteException unreadable) {
      RunDigests.rethrowIfPassing(unreadable);
    }
    for (Run run : open) {
      touchedByKeyFile.put(keysOf(run).path(), !unchanged.contains(keysOf(run).path()));
    }
  }

  private void findUnchanged(List<Run> runs, Set<String> unchanged, Execution execution) {
    HashedLookup today = HashedLookup.read(lookup, recorded.columns(), files, storage, execution);
    // Most lookups are only added to, or written again as they were. Few runs' keys are then read.
    LookupVersion.Whole whole = recorded.whole();
    boolean onlyGrown = whole != null && today.startsWith(whole);
    List<DataFile> doubtful = new ArrayList<>();
    Map<String, String> before = new HashMap<>();
    for (Run run : runs) {
      DataFile keys = keysOf(run);
      if (!(keys.bounds().get(join).max() instanceof Long last)
          || (whole != null && onlyGrown && last <= whole.lastCode())) {
        unchanged.add(keys.path());
      } else {
        doubtful.add(keys);
        String digest = run.joins().get(join).digest();
        if (digest != null) {
          before.put(keys.path(), digest);
        }
      }
    }
    DataFile copy = recorded.rows();
    if (copy != null) {
      HashedLookup earlier =
          HashedLookup.read(lookup, recorded.columns(), copy, storage, execution);
      before.putAll(digests(earlier, doubtful, execution));
    }
    digests(today, doubtful, execution)
        .forEach(
            (path, digest) -> {
              if (digest.equals(before.get(path))) {
                unchanged.add(path);
              }
            });
  }

  private Map<String, String> digests(
      HashedLookup rows, List<DataFile> keyFiles, Execution execution) {
    Map<String, String> digests = new HashMap<>();
    RunDigests.of(Map.of(join, rows), keyFiles, storage, execution)
        .forEach((path, byJoin) -> digests.put(path, requireNonNull(byJoin.get(join))));
    return digests;
  }

  private static DataFile keysOf(Run run) {
    return requireNonNull(run.keys());
  }
}
