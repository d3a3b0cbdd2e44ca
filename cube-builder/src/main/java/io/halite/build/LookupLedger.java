package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.HashedLookup;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.model.RunDigests;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.LookupVersion;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a build records of its lookups: today's version of each, and in each run that agrees with
 * those, the digests that it lacks. A lookup that is not read keeps all that it had. A frozen run
 * cannot be built again, so it stops being outdated when its digests hold again.
 */
final class LookupLedger {
  private final ResolvedModel model;
  private final Freshness sources;
  private final Storage storage;
  private final Execution execution;

  /** One for each join, or none. */
  private final List<LookupVersion> old;

  /** The joins whose lookups can be read, as far as is known. */
  private final List<Integer> readable;

  /** Whether some of their digests cover other columns than the model now uses. */
  private final boolean columnsChanged;

  /** The keys of the outdated frozen runs, if a lookup has changed since the last build. */
  private final Set<DataFile> rechecked = new HashSet<>();

  private final Map<Integer, HashedLookup> hashed = new ConcurrentHashMap<>();
  private final Map<Integer, LookupVersion> renewed = new ConcurrentHashMap<>();

  /** By the path of a run's keys, and then by join. */
  private final Map<String, Map<Integer, String>> digests = new HashMap<>();

  /** A commit need not look again at a segment that is the same object. */
  private final IdentityHashMap<Segment, Segment> completed = new IdentityHashMap<>();

  LookupLedger(
      ResolvedModel model, Dataflow base, Freshness sources, Storage storage, Execution execution) {
    this.model = model;
    this.sources = sources;
    this.storage = storage;
    this.execution = execution;
    old = base.lookups();
    readable = Lists.filter(joins(), i -> old.isEmpty() || !sources.isGone(lookup(i).member()));
    columnsChanged = !readable.stream().allMatch(this::hasSameColumns);
    if (!old.isEmpty() && !readable.stream().allMatch(i -> sources.isCurrent(i, old.get(i)))) {
      for (Segment segment : Lists.filter(base.segments(), Segment::frozen)) {
        for (Run run : segment.runs()) {
          if (run.outdated() && run.keys() != null) {
            rechecked.add(run.keys());
          }
        }
      }
    }
  }

  /** Reads the lookups that have changed, or all of them ahead of new runs. */
  void prepare(boolean all, BuildProgress progress) {
    List<Integer> wanted =
        Lists.filter(readable, i -> all || !hasSameColumns(i) || !sources.isCurrent(i, old.get(i)));
    Stage stage = new Stage(progress, BuildProgress.LOOKUPS, wanted.size());
    Parallel.run(
        execution,
        wanted.size(),
        i -> {
          read(wanted.get(i));
          stage.advance(1);
        });
    stage.finish(
        hashed.values().stream().mapToLong(HashedLookup::rowCount).sum(),
        wanted.stream().mapToLong(join -> SourceFile.totalBytes(sources.lookupFiles(join))).sum());
  }

  /** The segments with all the digests that can be had. One thread calls it at a time. */
  List<Segment> complete(List<Segment> segments) {
    List<DataFile> lacking = new ArrayList<>();
    for (Segment segment : Lists.filter(segments, s -> !completed.containsKey(s))) {
      for (Run run : segment.runs()) {
        DataFile keys = run.keys();
        if (keys != null
            && !digests.containsKey(keys.path())
            && (lacksDigest(run) || rechecked.contains(keys))) {
          lacking.add(keys);
        }
      }
    }
    if (!lacking.isEmpty()) {
      readTheRest();
      lacking.forEach(keys -> digests.put(keys.path(), Map.of()));
      digests.putAll(RunDigests.of(hashed, lacking, storage, execution));
    }
    return Lists.map(
        segments,
        segment ->
            completed.computeIfAbsent(
                segment, bare -> bare.withRuns(Lists.map(bare.runs(), this::withDigests))));
  }

  /** Whether a run that is made now will get all its digests. It reads the lookups to find out. */
  boolean canDigest() {
    readTheRest();
    return readable.size() == joins().size();
  }

  /** What goes with the segments that were last {@link #complete completed}. */
  List<LookupVersion> versions() {
    return Lists.map(
        joins(), join -> renewed.containsKey(join) ? renewed.get(join) : old.get(join));
  }

  private void read(int join) {
    List<SourceFile> files = sources.lookupFiles(join);
    List<Integer> columns = model.usedColumns(lookup(join).member());
    HashedLookup rows = HashedLookup.read(lookup(join), columns, files, storage, execution);
    List<FileVersion> versions =
        !old.isEmpty() && sources.isCurrent(join, old.get(join))
            ? old.get(join).files()
            : Lists.map(files, file -> storage.sealed(file, execution).version());
    renewed.put(join, new LookupVersion(versions, columns, rows.whole(), null));
    hashed.put(join, rows);
  }

  private void readTheRest() {
    readable.removeIf(join -> !hashed.containsKey(join) && !tryToRead(join));
  }

  /** Merging needs no source, and a later build adds the digests that are missing. */
  private boolean tryToRead(int join) {
    try {
      read(join);
      return true;
    } catch (HaliteException unreadable) {
      ErrorCode code = unreadable.code();
      if (code == ErrorCode.CANCELLED || code == ErrorCode.OUT_OF_MEMORY) {
        throw unreadable;
      }
      return false;
    }
  }

  private boolean lacksDigest(Run run) {
    return !run.outdated()
        && (columnsChanged || readable.stream().anyMatch(i -> run.joins().get(i).digest() == null));
  }

  private Run withDigests(Run run) {
    DataFile keys = run.keys();
    Map<Integer, String> found = keys == null ? null : digests.get(keys.path());
    if (found == null) {
      return run;
    }
    if (run.outdated()) {
      return joins().stream().allMatch(join -> holds(run.joins().get(join), found.get(join)))
          ? run.withOutdated(false)
          : run;
    }
    List<Run.Lookup> joins = new ArrayList<>(run.joins());
    readable.forEach(join -> joins.set(join, joins.get(join).withDigest(found.get(join))));
    return run.withJoins(joins);
  }

  private static boolean holds(Run.Lookup recorded, @Nullable String today) {
    return today != null && today.equals(recorded.digest());
  }

  private boolean hasSameColumns(int join) {
    return !old.isEmpty()
        && old.get(join).columns().equals(model.usedColumns(lookup(join).member()));
  }

  private List<Integer> joins() {
    return IntStream.range(0, model.flat().lookups().size()).boxed().toList();
  }

  private FlatTable.Lookup lookup(int join) {
    return model.flat().lookups().get(join);
  }
}
