package io.halite.build;

import io.halite.build.ScanSchedule.Piece;
import io.halite.build.StagedRows.Block;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.ValueIds;
import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.spill.Rows;
import io.halite.model.IndexEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A worker's reading of some fact rows.
 *
 * @param id the same for the tasks that may share their lookups
 * @param lookups the files of each join
 * @param blockBytes the most heap that the rows of one staged block should take
 */
record ScanTask(UUID id, Targets targets, List<List<PortableFile>> lookups, long blockBytes)
    implements Serializable {
  /** One of so many equal parts of a fact file's splits. */
  record Slice(PortableFile file, int part, int parts, long estimatedRows)
      implements Serializable {}

  /** A task's input: its rows, and by dictionary the ids of their values. */
  record Share(List<Slice> slices, Map<String, TaskIds> ids) implements Serializable {}

  /**
   * What one task has of a run.
   *
   * @param roots the rows of each widest index
   */
  record Partial(Targets.Target target, Run run, @Nullable StagedFile keys, List<List<Block>> roots)
      implements Serializable {}

  /** A task's result. The files are those that it began, with their seals. */
  record Found(
      long rows,
      List<FileVersion> sealed,
      Map<FileVersion, List<SegmentRange>> ranges,
      List<Partial> runs)
      implements Serializable {}

  /** Aggregates the rows into the widest indexes of their runs. */
  Found aggregate(Share share, TaskSite site) {
    Map<String, ValueIds> ids = new HashMap<>();
    share.ids.forEach((name, own) -> ids.put(name, own.load(site)));
    List<IndexEntity> roots = SpanningForest.roots(site.model().model().indexPlan().indexes());
    KeyFiles keyFiles = new KeyFiles(site.storage(), site, site.execution());
    try (SharedLookups shared = SharedLookups.open(id, site.execution())) {
      FactScan scan = read(share.slices, roots, ids, shared, site);
      List<Partial> runs = Lists.map(scan.take(range -> true), run -> stage(run, keyFiles, site));
      List<FileVersion> sealed = new ArrayList<>();
      Map<FileVersion, List<SegmentRange>> ranges = new HashMap<>();
      for (Slice slice : share.slices) {
        SourceFile file = slice.file.file();
        ranges.put(file.version(), scan.rangesOf(file));
        if (slice.part == 0 && slice.file.copy() == null) {
          sealed.add(site.storage().sealed(file, site.execution()).version());
        }
      }
      return new Found(scan.rowsRead(), sealed, ranges, runs);
    }
  }

  /** By dictionary, the distinct values that the rows give it, in so many parts by their hash. */
  Map<String, List<Block>> gather(List<Slice> slices, int parts, TaskSite site) {
    ResolvedModel model = site.model();
    Map<String, ValueIds> ids = new HashMap<>();
    ClusterDictionaries.typesOf(model)
        .forEach((name, type) -> ids.put(name, TaskIds.empty(type, site)));
    IndexEntity counts =
        new IndexEntity(0, List.of(), ClusterDictionaries.measuresOf(model), List.of(), 0);
    try (SharedLookups shared = SharedLookups.open(id, site.execution())) {
      read(slices, List.of(counts), ids, shared, site)
          .take(range -> true)
          .forEach(OpenRun::discardKeys);
    }
    Map<String, List<Block>> values = new HashMap<>();
    ids.forEach((name, met) -> values.put(name, stageValues(met, parts, site)));
    return values;
  }

  private FactScan read(
      List<Slice> slices,
      List<IndexEntity> roots,
      Map<String, ValueIds> ids,
      SharedLookups shared,
      TaskSite site) {
    ResolvedModel model = site.model();
    Execution execution = site.execution();
    IntFunction<AggregateFunction> functions =
        measure -> {
          AggregateFunction function = model.measure(measure).function();
          return function.dictionaryType() == null
              ? function
              : function.withDictionary(
                  Objects.requireNonNull(ids.get(model.dictionaryName(measure))));
        };
    RootInputs inputs = new RootInputs(model, roots, functions, execution);
    IntFunction<Source> joined =
        join ->
            shared
                .storage()
                .source(
                    model.flat().lookups().get(join).member().table(),
                    Lists.map(lookups.get(join), file -> file.open(site)));
    Flattening flattening =
        shared.flattening(
            holder -> new Flattening(model.flat(), inputs.inputs(), joined, holder), execution);
    FactScan scan = new FactScan(model, targets, inputs, flattening, execution);
    FactLeaves leaves =
        new FactLeaves(
            model, Lists.map(inputs.inputs(), RootInputs.Input::expression), scan.columns());
    List<Piece> pieces = new ArrayList<>();
    for (Slice slice : slices) {
      Source source = shared.storage().source(model.fact().table(), List.of(slice.file.open(site)));
      List<Split> splits = leaves.splits(source, execution);
      long count = splits.size();
      splits
          .subList(
              (int) (count * slice.part / slice.parts),
              (int) (count * (slice.part + 1) / slice.parts))
          .forEach(split -> pieces.add(new Piece(slice.file.file(), split)));
    }
    scan.read(pieces, piece -> {});
    return scan;
  }

  private Partial stage(OpenRun open, KeyFiles keyFiles, TaskSite site) {
    List<List<Block>> roots = new ArrayList<>();
    for (Parent root : open.close(site.execution())) {
      try (root) {
        Rows rows = root.rows();
        long count = Math.min(rows.rowCount(), 1 + rows.bytes() / blockBytes);
        List<Block> blocks = new ArrayList<>();
        for (long i = 0; i < count; i++) {
          blocks.add(
              site.spool()
                  .add(rows, rows.rowCount() * i / count, rows.rowCount() * (i + 1) / count));
        }
        roots.add(blocks);
      }
    }
    Run run = open.describe(site.model(), keyFiles);
    DataFile keys = run.keys();
    return new Partial(
        targets.targetOf(run.factFiles().get(0), open.range()),
        run,
        keys == null ? null : site.stage(keys),
        roots);
  }

  private static List<Block> stageValues(ValueIds met, int parts, TaskSite site) {
    List<Rows> dealt = Dictionaries.newBuckets(parts, site.execution());
    if (met.addedCount() > 0) {
      met.forEachAdded(entries -> Dictionaries.deal(entries.project(new int[] {0}), dealt));
    }
    return Lists.map(
        dealt,
        values -> {
          try (values) {
            return site.spool().add(values);
          }
        });
  }
}
