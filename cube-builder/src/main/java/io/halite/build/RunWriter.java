package io.halite.build;

import static java.util.Objects.requireNonNull;

import io.halite.build.BuildPlan.Extension;
import io.halite.build.BuildPlan.Placed;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.exec.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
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
  private final LookupRecords lookups;
  private final Storage storage;
  private final Execution execution;
  private final SpanningForest forest;
  private final LayoutWriter writer;
  private final Queue<DataFile> files = new ConcurrentLinkedQueue<>();
  private final Set<Long> layoutIds = ConcurrentHashMap.newKeySet();

  RunWriter(
      ResolvedModel model,
      @Nullable String forcedBy,
      LookupRecords lookups,
      Storage storage,
      Workspace workspace,
      Execution execution) {
    this.model = model;
    this.forcedBy = forcedBy;
    this.lookups = lookups;
    this.storage = storage;
    this.execution = execution;
    forest = new SpanningForest(model, execution);
    writer = new LayoutWriter(model, workspace, execution);
  }

  /** All that have been written so far. */
  List<DataFile> files() {
    return List.copyOf(files);
  }

  int layoutCount() {
    return layoutIds.size();
  }

  /** Writes the layouts other than those that are {@code built} of the same rows already. */
  Placed finish(OpenRun run, Map<Long, LayoutFiles> built, Runnable layoutDone) {
    Map<Long, LayoutFiles> layouts = new ConcurrentHashMap<>(built);
    built.keySet().forEach(id -> layoutDone.run());
    List<IndexEntity> all = model.model().indexPlan().indexes();
    fill(run.range(), run.close(execution), all, layouts, layoutDone);
    return new Placed(run.range(), run.describe(model, forcedBy, lookups, layouts));
  }

  Run extend(Extension extension, Runnable layoutDone) {
    Run run = extension.placed().run();
    SegmentRange range = extension.placed().range();
    Map<Long, LayoutFiles> layouts = new ConcurrentHashMap<>();
    List<Parent> parents = new ArrayList<>();
    for (LayoutEntity layout : extension.built()) {
      LayoutFiles built = requireNonNull(run.layouts().get(layout.id()));
      layouts.put(layout.id(), built);
      parents.add(stored(layout, built));
    }
    fill(range, parents, extension.wanted(), layouts, layoutDone);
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
    List<Parent> parents =
        Parallel.map(execution, SpanningForest.roots(indexes), root -> merged(root, runs, ids));
    Map<Long, LayoutFiles> layouts = new ConcurrentHashMap<>();
    fill(group.range(), parents, indexes, layouts, () -> {});
    return combine(runs, lookups.mergedKeys(group.range(), runs), group.whole(), layouts);
  }

  private Parent merged(IndexEntity index, List<Run> runs, Set<Long> ids) {
    LayoutEntity layout = Lists.filter(index.layouts(), any -> ids.contains(any.id())).get(0);
    Parent.Maker merged = Parent.Maker.merging(model, index, execution);
    BatchSink sink = merged.newSink();
    for (Run run : runs) {
      try (Parent part = stored(layout, requireNonNull(run.layouts().get(layout.id())))) {
        part.rows().forEach(sink::add);
      }
    }
    return merged.finish();
  }

  private Run combine(
      List<Run> runs, @Nullable DataFile keys, boolean whole, Map<Long, LayoutFiles> layouts) {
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
        !whole || runs.stream().anyMatch(Run::outdated),
        forcedBy,
        union(runs, Run::partitionValues),
        union(runs, Run::partitionTimes),
        sums,
        layouts);
  }

  private static Bounds union(List<Run> runs, Function<Run, Bounds> bounds) {
    return runs.stream().map(bounds).reduce(Bounds.EMPTY, Bounds::union);
  }

  private void fill(
      SegmentRange range,
      List<Parent> parents,
      List<IndexEntity> wanted,
      Map<Long, LayoutFiles> layouts,
      Runnable layoutDone) {
    forest.grow(
        parents,
        wanted,
        (layout, rows) -> {
          if (!layouts.containsKey(layout.id())) {
            List<DataFile> written = writer.write(range, layout, rows);
            layouts.put(layout.id(), new LayoutFiles(model.fingerprint(layout), written));
            files.addAll(written);
            layoutIds.add(layout.id());
            layoutDone.run();
          }
        });
  }

  private Parent stored(LayoutEntity layout, LayoutFiles built) {
    IndexEntity index = model.model().indexPlan().indexOf(layout);
    List<Integer> columns = Lists.map(index.dimensions(), layout.dimensions()::indexOf);
    for (int i = 0; i < index.measures().size(); i++) {
      columns.add(index.dimensions().size() + i);
    }
    Plan scan =
        new Plan.Scan(storage.layoutSource(model.shape(layout), built.files()), columns, List.of());
    return new Parent(index, built.rows(), () -> PlanRunner.store(scan, execution));
  }
}
