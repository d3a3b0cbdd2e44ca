package io.halite.build;

import static java.util.Objects.requireNonNull;

import io.halite.build.BuildPlan.Extension;
import io.halite.build.BuildPlan.Placed;
import io.halite.build.Workshop.Scanned;
import io.halite.build.Workshop.Stored;
import io.halite.build.Workshop.Wanted;
import io.halite.build.Workshop.Written;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.table.FileVersion;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives runs all their layouts, from freshly aggregated rows or from layouts built before. */
final class RunWriter {
  private final ResolvedModel model;
  private final @Nullable String forcedBy;
  private final KeyFiles keyFiles;
  private final Workshop workshop;
  private final Queue<DataFile> files = new ConcurrentLinkedQueue<>();
  private final Set<Long> layoutIds = ConcurrentHashMap.newKeySet();

  RunWriter(ResolvedModel model, @Nullable String forcedBy, KeyFiles keyFiles, Workshop workshop) {
    this.model = model;
    this.forcedBy = forcedBy;
    this.keyFiles = keyFiles;
    this.workshop = workshop;
  }

  /** All that have been written so far. */
  List<DataFile> files() {
    return List.copyOf(files);
  }

  int layoutCount() {
    return layoutIds.size();
  }

  /** Writes the layouts other than those that are {@code built} of the same rows already. */
  Placed finish(Scanned run, Map<Long, LayoutFiles> built, Runnable layoutDone) {
    Map<Long, LayoutFiles> layouts = new ConcurrentHashMap<>(built);
    built.keySet().forEach(id -> layoutDone.run());
    List<IndexEntity> all = model.model().indexPlan().indexes();
    Wanted wanted = new Wanted(run.range(), all, Set.copyOf(built.keySet()));
    Run bare = run.writer().apply(wanted, into(layouts, layoutDone));
    return new Placed(run.range(), bare.madeBy(forcedBy, layouts));
  }

  Run extend(Extension extension, Runnable layoutDone) {
    Run run = extension.placed().run();
    SegmentRange range = extension.placed().range();
    Map<Long, LayoutFiles> layouts = new ConcurrentHashMap<>();
    List<Stored> parents = new ArrayList<>();
    for (LayoutEntity layout : extension.built()) {
      LayoutFiles built = requireNonNull(run.layouts().get(layout.id()));
      layouts.put(layout.id(), built);
      parents.add(new Stored(layout, List.of(built)));
    }
    Wanted wanted = new Wanted(range, extension.wanted(), Set.copyOf(layouts.keySet()));
    workshop.rollUp(parents, wanted, into(layouts, layoutDone));
    // A frozen run's damaged layout stays if nothing replaces it, since a backup may bring it back.
    run.layouts().forEach(layouts::putIfAbsent);
    return run.withLayouts(layouts);
  }

  /** One run in place of all those of a group, from their widest layouts. */
  Run merge(Merges.Group group) {
    List<Run> runs = group.parts().stream().flatMap(part -> part.runs().stream()).toList();
    Set<Long> ids = runs.get(0).layouts().keySet();
    List<IndexEntity> indexes =
        Lists.filter(
            model.model().indexPlan().indexes(),
            index -> index.layouts().stream().anyMatch(layout -> ids.contains(layout.id())));
    List<Stored> parents =
        Lists.map(SpanningForest.roots(indexes), root -> stored(root, runs, ids));
    Map<Long, LayoutFiles> layouts = new ConcurrentHashMap<>();
    workshop.rollUp(parents, new Wanted(group.range(), indexes, Set.of()), into(layouts, () -> {}));
    return combine(model, runs, keyFiles.mergedKeys(group.range(), runs)).madeBy(forcedBy, layouts);
  }

  private static Stored stored(IndexEntity index, List<Run> runs, Set<Long> ids) {
    LayoutEntity layout = Lists.filter(index.layouts(), any -> ids.contains(any.id())).get(0);
    return new Stored(
        layout, Lists.map(runs, run -> requireNonNull(run.layouts().get(layout.id()))));
  }

  /** The manifest of all these runs' rows together, with no layouts yet. */
  static Run combine(ResolvedModel model, List<Run> runs, @Nullable DataFile keys) {
    List<Run.Lookup> joins = new ArrayList<>();
    for (Run.Lookup join : runs.get(0).joins()) {
      List<Run.Lookup> same = Lists.map(runs, run -> run.joins().get(joins.size()));
      joins.add(
          new Run.Lookup(
              join.alias(),
              same.stream().anyMatch(Run.Lookup::unmatched),
              same.stream().anyMatch(Run.Lookup::multiplied)));
    }
    Map<Integer, Bounds> sums = new HashMap<>();
    for (int id : runs.get(0).sumArguments().keySet()) {
      sums.put(id, union(runs, run -> run.sumArguments().getOrDefault(id, Bounds.UNKNOWN)));
    }
    return new Run(
        model.fingerprint(),
        runs.stream()
            .flatMap(run -> run.factFiles().stream())
            .distinct()
            .sorted(Comparator.comparing(FileVersion::path))
            .toList(),
        joins,
        keys,
        runs.stream().anyMatch(Run::outdated),
        null,
        union(runs, Run::partitionValues),
        union(runs, Run::partitionTimes),
        sums,
        Map.of());
  }

  private static Bounds union(List<Run> runs, Function<Run, Bounds> bounds) {
    return runs.stream().map(bounds).reduce(Bounds.EMPTY, Bounds::union);
  }

  private Written into(Map<Long, LayoutFiles> layouts, Runnable layoutDone) {
    return (layout, written) -> {
      layouts.put(layout.id(), new LayoutFiles(model.fingerprint(layout), written));
      files.addAll(written);
      layoutIds.add(layout.id());
      layoutDone.run();
    };
  }
}
