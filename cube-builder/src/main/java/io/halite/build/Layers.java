package io.halite.build;

import io.halite.build.Workshop.Wanted;
import io.halite.build.Workshop.Written;
import io.halite.catalog.DataFolder;
import io.halite.engine.aggregate.Groups;
import io.halite.engine.aggregate.SortedGroups;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Plan;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.storage.Storage;
import java.util.List;
import java.util.stream.IntStream;

/** Rolls a run's indexes up and writes their layouts, all in one process. */
final class Layers {
  private final ResolvedModel model;
  private final Execution execution;
  private final LayoutWriter writer;

  Layers(ResolvedModel model, DataFolder folder, Execution execution) {
    this.model = model;
    this.execution = execution;
    writer = new LayoutWriter(model, folder, execution);
  }

  /** Closes the parents. */
  void grow(List<Parent> parents, Wanted wanted, Written written) {
    new SpanningForest<Parent>(this::rollUp, execution)
        .grow(
            parents,
            wanted.indexes(),
            (layout, made) -> {
              if (!wanted.built().contains(layout.id())) {
                written.accept(layout, writer.write(wanted.range(), layout, made));
              }
            });
  }

  private Parent rollUp(Parent parent, IndexEntity index) {
    int[] columns = positions(parent.index(), index);
    RankedTexts texts = parent.texts();
    Groups groups = Parent.merging(model, index, texts);
    SortedGroups from = parent.sorted();
    SortedGroups rolled =
        from != null && groups.suitSorting()
            ? from.rollUp(columns, groups, Parent.keyOrder(index), execution)
            : null;
    if (rolled != null) {
      return new Parent(index, rolled, texts);
    }
    Parent.Maker maker = Parent.Maker.merging(model, index, texts, execution);
    BatchSink sink = maker.newSink();
    parent.ranked().forEach(batch -> sink.add(batch.project(columns)));
    return maker.finish();
  }

  /** Where an index's columns are among those of another, which covers it. */
  static int[] positions(IndexEntity from, IndexEntity index) {
    return IntStream.concat(
            index.dimensions().stream().mapToInt(from.dimensions()::indexOf),
            index.measures().stream()
                .mapToInt(id -> from.dimensions().size() + from.measures().indexOf(id)))
        .toArray();
  }

  /** The rows of some of a layout's files, with the columns in its index's order. */
  static Plan scan(
      ResolvedModel model, LayoutEntity layout, List<DataFile> files, Storage storage) {
    IndexEntity index = model.model().indexPlan().indexOf(layout);
    List<Integer> columns = Lists.map(index.dimensions(), layout.dimensions()::indexOf);
    for (int i = 0; i < index.measures().size(); i++) {
      columns.add(index.dimensions().size() + i);
    }
    return new Plan.Scan(storage.layoutSource(model.shape(layout), files), columns, List.of());
  }
}
