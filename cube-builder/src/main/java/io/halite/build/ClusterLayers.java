package io.halite.build;

import io.halite.build.StagedRows.Block;
import io.halite.build.Workshop.Wanted;
import io.halite.build.Workshop.Written;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Parallel;
import io.halite.engine.spill.Rows;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.segment.SegmentRange;
import io.halite.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Rolls a run's indexes up and writes their layouts on a cluster. A run that fits one task is done
 * there as a local build does it. In a larger one each index is spread over many tasks: by the hash
 * of its dimensions to be merged, and by ranges of a layout's order to be written.
 */
final class ClusterLayers {
  /** Rows of an index, in which a group may come more than once. */
  record Input(IndexEntity index, List<StagedRows> rows) implements Serializable {}

  /**
   * Some of an index's groups, whole.
   *
   * @param weight of a row, as the layout's writer counts it
   * @param sample the dimensions of a few rows
   */
  private record Part(Block rows, double weight, byte[] sample) implements Serializable {}

  private record Spread(IndexEntity index, List<Part> parts) implements SpanningForest.Node {
    @Override
    public long rowCount() {
      return parts.stream().mapToLong(part -> part.rows.rows()).sum();
    }

    List<StagedRows> rows() {
      return Lists.map(parts, Part::rows);
    }

    /** They go with the staging folder. */
    @Override
    public void close() {}
  }

  private final Crew crew;

  ClusterLayers(Crew crew) {
    this.crew = crew;
  }

  void grow(List<Input> parents, Wanted wanted, Written written) {
    BiConsumer<LayoutEntity, List<StagedFile>> receive =
        (layout, files) -> {
          LayoutWriter.checkFileCount(layout, files.size());
          written.accept(layout, Lists.map(files, file -> crew.receive(file, wanted.range())));
        };
    if (parents.stream().mapToLong(parent -> bytes(parent.rows)).sum() <= crew.taskBytes()) {
      crew.run(
              "layouts of " + wanted.range(),
              (inputs, site) -> growWhole(inputs, wanted, site),
              List.of(parents))
          .get(0)
          .forEach(receive);
      return;
    }
    new SpanningForest<Spread>(
            (parent, index) -> merge(parent.index, parent.rows(), index), crew.execution())
        .grow(
            Parallel.map(crew.execution(), parents, p -> merge(p.index, p.rows, p.index)),
            wanted.indexes(),
            (layout, spread) -> {
              if (!wanted.built().contains(layout.id())) {
                receive.accept(layout, write(wanted.range(), layout, spread));
              }
            });
  }

  private Spread merge(IndexEntity from, List<StagedRows> rows, IndexEntity index) {
    List<List<StagedRows>> groups = Crew.pack(rows, StagedRows::bytes, crew.taskBytes());
    int count = groups.size();
    if (count <= 1 || index.isTable()) {
      return new Spread(
          index,
          crew.run("index " + index.id(), (own, site) -> part(from, own, index, site), groups));
    }
    List<List<StagedRows>> dealt =
        byPart(
            crew.run(
                "deal index " + index.id(),
                (own, site) -> Dealing.byHash(aggregate(from, own, index, site), count, site),
                groups));
    // A small index takes fewer tasks than its parent did.
    List<List<StagedRows>> joined =
        Lists.map(
            Crew.<List<StagedRows>>pack(dealt, ClusterLayers::bytes, crew.taskBytes()),
            some -> some.stream().flatMap(List::stream).toList());
    return new Spread(
        index,
        crew.run("index " + index.id(), (own, site) -> part(index, own, index, site), joined));
  }

  private List<StagedFile> write(SegmentRange range, LayoutEntity layout, Spread spread) {
    long rows = spread.rowCount();
    if (rows == 0) {
      return List.of();
    }
    double weight = spread.parts.stream().mapToDouble(p -> p.weight * p.rows.rows()).sum() / rows;
    int shards = LayoutWriter.shardCount(layout, rows, weight);
    List<List<StagedRows>> ranges = List.of(spread.rows());
    if (spread.parts.size() > 1) {
      Dealing.Ranges cuts =
          Dealing.Ranges.of(
              crew.model(),
              layout,
              shards,
              Lists.map(spread.parts, Part::sample),
              crew.execution());
      ranges =
          byPart(
              crew.run(
                  "deal layout " + layout.id(),
                  (own, site) -> cuts.deal(load(List.of(own), site), site),
                  spread.rows()));
    }
    IndexEntity index = spread.index;
    return crew
        .run(
            "layout " + layout.id(),
            (own, site) ->
                Lists.map(
                    new LayoutWriter(site.model(), site, site.execution())
                        .write(
                            range,
                            layout,
                            new Parent(index, load(own, site), RankedTexts.NONE),
                            anyWeight -> shards),
                    site::stage),
            ranges)
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** From each task's block for each part, the blocks of each part that has rows. */
  private static List<List<StagedRows>> byPart(List<List<Block>> byTask) {
    List<List<StagedRows>> parts = new ArrayList<>();
    for (int part = 0; part < byTask.get(0).size(); part++) {
      List<StagedRows> blocks = new ArrayList<>();
      for (List<Block> dealt : byTask) {
        if (dealt.get(part).rows() > 0) {
          blocks.add(dealt.get(part));
        }
      }
      if (!blocks.isEmpty()) {
        parts.add(blocks);
      }
    }
    return parts;
  }

  private static long bytes(List<StagedRows> rows) {
    return rows.stream().mapToLong(StagedRows::bytes).sum();
  }

  private static Map<LayoutEntity, List<StagedFile>> growWhole(
      List<Input> inputs, Wanted wanted, TaskSite site) {
    Map<LayoutEntity, List<StagedFile>> staged = new ConcurrentHashMap<>();
    new Layers(site.model(), site, site.execution())
        .grow(
            Parallel.map(site.execution(), inputs, p -> aggregate(p.index, p.rows, p.index, site)),
            wanted,
            (layout, files) -> staged.put(layout, Lists.map(files, site::stage)));
    return staged;
  }

  private static Part part(
      IndexEntity from, List<StagedRows> input, IndexEntity index, TaskSite site) {
    try (Parent made = aggregate(from, input, index, site)) {
      Rows rows = made.rows();
      List<DataType> types = Dealing.typesOf(site.model(), index);
      return new Part(
          site.spool().add(rows),
          LayoutWriter.weight(rows, types, index.dimensions().size()),
          Dealing.sample(site.model(), made));
    }
  }

  private static Parent aggregate(
      IndexEntity from, List<StagedRows> input, IndexEntity index, TaskSite site) {
    int[] columns = Layers.positions(from, index);
    Parent.Maker maker = Parent.Maker.merging(site.model(), index, site.execution());
    BatchSink sink = maker.newSink();
    input.forEach(rows -> rows.forEach(site, batch -> sink.add(batch.project(columns))));
    return maker.finish();
  }

  private static Rows load(List<StagedRows> input, TaskSite site) {
    Rows rows = new Rows(site.execution());
    input.forEach(staged -> staged.forEach(site, rows::add));
    return rows;
  }
}
