package io.halite.build;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.halite.build.BuildPlan.Extension;
import io.halite.build.BuildPlan.Placed;
import io.halite.build.SpanningForest.Parent;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Gives runs all their layouts, from freshly aggregated rows or from layouts built before. */
final class RunWriter {
  private final ResolvedModel model;
  private final Freshness sources;
  private final Storage storage;
  private final Execution execution;
  private final SpanningForest forest;
  private final LayoutWriter writer;
  private final Queue<DataFile> files = new ConcurrentLinkedQueue<>();
  private final Set<Long> layoutIds = ConcurrentHashMap.newKeySet();

  RunWriter(
      ResolvedModel model,
      Freshness sources,
      Storage storage,
      Workspace workspace,
      Execution execution) {
    this.model = model;
    this.sources = sources;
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

  Placed finish(OpenRun run, Runnable layoutDone) {
    Map<Long, LayoutFiles> layouts = new ConcurrentHashMap<>();
    List<IndexEntity> all = model.model().indexPlan().indexes();
    fill(run.range(), run.close(execution), all, layouts, layoutDone);
    return new Placed(run.range(), run.describe(model, sources, layouts));
  }

  Placed extend(Extension extension, Runnable layoutDone) {
    Run run = extension.placed().run();
    SegmentRange range = extension.placed().range();
    Map<Long, LayoutFiles> layouts = new ConcurrentHashMap<>();
    List<Parent> parents = new ArrayList<>();
    for (LayoutEntity layout : extension.built()) {
      LayoutFiles built = requireNonNull(sources.filesOf(run, layout));
      layouts.put(layout.id(), built);
      parents.add(stored(layout, built));
    }
    fill(range, parents, extension.wanted(), layouts, layoutDone);
    return new Placed(range, run.withLayouts(layouts));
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
    return new Parent(
        index,
        built.rows(),
        Suppliers.memoize(
            () ->
                PlanRunner.collect(
                    new Plan.Scan(
                        storage.layoutSource(model.shape(layout), built.files()),
                        columns,
                        List.of()),
                    execution)));
  }
}
