package io.halite.build;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.halite.build.Targets.Pair;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.FrozenRows;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Sorts a model's runs into kept, extended and replaced, and finds what that leaves to be read. */
final class BuildPlan {
  /** A run and its segment's range. */
  record Placed(SegmentRange range, Run run) {}

  /**
   * A run that lacks some layouts, and has others to roll them up from.
   *
   * @param built the layouts that it has intact
   * @param wanted the indexes that lack one
   */
  record Extension(Placed placed, List<LayoutEntity> built, List<IndexEntity> wanted) {}

  /**
   * A fresh run that only the source can complete, and the layouts that it need not write again.
   */
  private record Donor(int number, Set<FileVersion> files, Map<Long, LayoutFiles> layouts) {}

  /** As they would be committed before any work, beside today's versions of the lookups. */
  final NavigableMap<SegmentRange, Segment> segments = new TreeMap<>();

  /** Those of the segments' runs that must go. */
  final Set<Run> replaced = Sets.newIdentityHashSet();

  final List<Extension> extensions = new ArrayList<>();
  final Targets targets;
  private final Set<Pair> covered = new HashSet<>();
  private final Map<Pair, Donor> donors = new HashMap<>();
  private final ResolvedModel model;
  private final Freshness sources;
  private final Scope scope;
  private final Damage damage;
  private final int expired;

  /** The dataflow has the model's fingerprint, or is empty. */
  BuildPlan(ResolvedModel model, Dataflow dataflow, Freshness sources, Scope scope, Damage damage) {
    this.model = model;
    this.sources = sources;
    this.scope = scope;
    this.damage = damage;
    spareFrozen(Lists.filter(dataflow.segments(), s -> s.frozen() && !s.isEmpty()));
    expired =
        Lists.filter(dataflow.segments(), s -> !s.isEmpty() && scope.expires(s.range())).size();
    for (Segment old : dataflow.without(segment -> scope.expires(segment.range())).segments()) {
      // Building a segment that has lost a file would lose the rows that freezing is to keep.
      boolean frozen = old.frozen() || (scope.freezes(old.range()) && sources.hasLostFile(old));
      if (frozen) {
        spareBitmaps(old);
      }
      Segment segment = old.withRuns(Lists.map(old.runs(), this::carriedOver)).withFrozen(frozen);
      segments.put(segment.range(), segment);
      if (scope.builds(segment.range())) {
        segment.runs().forEach(run -> sort(new Placed(segment.range(), run), frozen));
      }
    }
    targets =
        new Targets(
            scope,
            new TreeSet<>(segments.navigableKeySet()),
            Set.copyOf(Maps.filterValues(segments, Segment::frozen).keySet()),
            covered,
            Maps.transformValues(donors, Donor::number));
  }

  int expiredSegments() {
    return expired;
  }

  /** The dictionaries that go on. A forced build that leaves no run starts new ones. */
  Map<String, List<DataFile>> dictionaries(Dataflow dataflow) {
    if (scope.isForced()
        && scope.range.equals(SegmentRange.ALL)
        && segments.values().stream().allMatch(segment -> replaced.containsAll(segment.runs()))) {
      return Map.of();
    }
    List<String> inUse =
        Lists.map(model.model().measures(), measure -> model.dictionaryName(measure.id()));
    return Maps.filterEntries(
        dataflow.dictionaries(),
        entry -> inUse.contains(entry.getKey()) && !damage.affects(entry.getValue()));
  }

  /** The layouts that are built already of the rows that these files have in a segment. */
  Map<Long, LayoutFiles> layoutsOf(List<FileVersion> files, SegmentRange segment) {
    Donor donor = donors.get(new Pair(files.get(0), segment));
    return donor != null && donor.files().equals(Set.copyOf(files)) ? donor.layouts() : Map.of();
  }

  /** A file that no build has seen is always among them, so that its ranges become known. */
  List<SourceFile> filesToRead() {
    if (scope.action == Scope.Action.FREEZE && sources.hasEmptiedLookup()) {
      return List.of();
    }
    return Lists.filter(
        sources.factFiles(),
        file -> {
          List<SegmentRange> ranges = sources.rangesOf(file);
          return ranges == null
              || ranges.stream().anyMatch(range -> targets.wants(file.version(), range));
        });
  }

  private void spareFrozen(List<Segment> frozen) {
    List<Segment> old = Lists.filter(frozen, segment -> scope.expires(segment.range()));
    if (!old.isEmpty() && !scope.policies.retentionDropsFrozen()) {
      throw FrozenRows.refusal(
          "the retention of " + scope.policies.retention(),
          model.name(),
          old,
          "lengthen it, set retention_drops_frozen, or use DROP SEGMENTS with FORCE");
    }
    List<Segment> forced =
        Lists.filter(frozen, s -> scope.builds(s.range()) && !scope.expires(s.range()));
    if (scope.isForced() && !forced.isEmpty()) {
      throw FrozenRows.refusal(
          "a FORCE build",
          model.name(),
          forced,
          "leave them out with FROM and TO, or THAW SEGMENTS first");
    }
  }

  /** A backup may bring the dictionary back, but nothing would the layouts that went with it. */
  private void spareBitmaps(Segment frozen) {
    for (LayoutEntity layout : model.model().indexPlan().layouts()) {
      if (damage.orphans(layout)
          && frozen.runs().stream().anyMatch(run -> model.filesOf(run, layout) != null)) {
        throw FrozenRows.refusal(
            "building without the damaged " + damage.dictionaryFilesOf(layout).get(0),
            model.name(),
            List.of(frozen),
            "put that file back from a backup, or THAW or DROP SEGMENTS");
      }
    }
  }

  /** The lookups and dictionaries move on, so a run keeps only what stays true under the new. */
  private Run carriedOver(Run run) {
    Map<Long, LayoutFiles> layouts = new HashMap<>();
    for (LayoutEntity layout : model.model().indexPlan().layouts()) {
      LayoutFiles files = model.filesOf(run, layout);
      if (files != null && !damage.orphans(layout)) {
        layouts.put(layout.id(), files);
      }
    }
    Run kept = layouts.size() == run.layouts().size() ? run : run.withLayouts(layouts);
    return run.outdated() || sources.lookupsHold(run) ? kept : kept.withOutdated(true);
  }

  private void sort(Placed placed, boolean frozen) {
    Run run = placed.run();
    if (!frozen && !mayStay(run)) {
      replaced.add(run);
      return;
    }
    List<LayoutEntity> built = new ArrayList<>();
    List<IndexEntity> parents = new ArrayList<>();
    List<IndexEntity> wanted = new ArrayList<>();
    for (IndexEntity index : model.model().indexPlan().indexes()) {
      List<LayoutEntity> present = Lists.filter(index.layouts(), layout -> has(run, layout));
      built.addAll(present);
      if (!present.isEmpty()) {
        parents.add(index);
      }
      if (present.size() < index.layouts().size()) {
        wanted.add(index);
      }
    }
    boolean needsSource =
        wanted.removeIf(index -> parents.stream().noneMatch(p -> p.covers(index)));
    if (needsSource && !frozen) {
      replaced.add(run);
      Donor donor =
          new Donor(
              replaced.size(),
              Set.copyOf(run.factFiles()),
              Maps.filterValues(run.layouts(), layout -> !damage.affects(layout.files())));
      run.factFiles().forEach(file -> donors.put(new Pair(file, placed.range()), donor));
      return;
    }
    if (!wanted.isEmpty()) {
      extensions.add(new Extension(placed, built, wanted));
    }
    run.factFiles().forEach(file -> covered.add(new Pair(file, placed.range())));
  }

  private boolean mayStay(Run run) {
    String job = scope.request.job();
    DataFile keys = run.keys();
    return (!scope.isForced() || (job != null && job.equals(run.forcedBy())))
        && (keys == null || !damage.affects(List.of(keys)))
        && sources.isFresh(run);
  }

  private boolean has(Run run, LayoutEntity layout) {
    LayoutFiles files = run.layouts().get(layout.id());
    return files != null && !damage.affects(files.files());
  }
}
