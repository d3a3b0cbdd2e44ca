package io.halite.build;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.vector.Batch;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.table.FileVersion;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** A run whose fact files are still being read. */
final class OpenRun {
  private final SegmentRange range;
  private final RootInputs inputs;
  private final List<Parent.Maker> roots;
  private final Map<Flattening.Pipeline, Part> parts = new ConcurrentHashMap<>();
  private final Set<FileVersion> files = new TreeSet<>(Comparator.comparing(FileVersion::path));
  private final List<SeenKeys> keysByJoin = new ArrayList<>();
  private final Map<Integer, Bounds> sumArguments = new HashMap<>();
  private Bounds partitionValues = Bounds.EMPTY;
  private Bounds partitionTimes = Bounds.EMPTY;

  /** What one thread has aggregated. */
  private final class Part {
    private final List<BatchSink> sinks = Lists.map(roots, Parent.Maker::newSink);
    private final Map<ColumnRef, BoundsCollector> summed = new HashMap<>();

    Part() {
      for (ColumnRef column : inputs.sumArguments().values()) {
        summed.put(column, new BoundsCollector(column.type()));
      }
    }
  }

  OpenRun(SegmentRange range, RootInputs inputs, RankedTexts texts) {
    this.range = range;
    this.inputs = inputs;
    roots = Lists.map(inputs.roots(), root -> inputs.newMaker(root, texts));
    inputs.sumArguments().keySet().forEach(id -> sumArguments.put(id, Bounds.EMPTY));
  }

  SegmentRange range() {
    return range;
  }

  synchronized List<FileVersion> files() {
    return List.copyOf(files);
  }

  /** Aggregates rows that a pipeline gave. Threads with different pipelines may call at once. */
  void add(Flattening.Pipeline pipeline, List<Batch> batches) {
    Part part = parts.get(pipeline);
    if (part == null) {
      part = new Part();
      parts.put(pipeline, part);
    }
    for (BatchSink root : part.sinks) {
      batches.forEach(root::add);
    }
    for (Batch rows : batches) {
      part.summed.forEach((column, bounds) -> bounds.add(rows.column(column.index())));
    }
  }

  /** Records what one split showed about the rows that took a route to this run. */
  synchronized void note(FileVersion file, int route, Router router) {
    files.add(file);
    partitionValues = partitionValues.union(router.values(route));
    partitionTimes = partitionTimes.union(router.times(route));
  }

  /** Takes over the keys that one thread's joins have seen on a route to this run. */
  synchronized void noteKeys(int route, List<LookupJoin.Probe> joins) {
    for (int i = 0; i < joins.size(); i++) {
      if (i == keysByJoin.size()) {
        keysByJoin.add(joins.get(i).keysOf(route));
      } else {
        keysByJoin.get(i).addAll(joins.get(i).keysOf(route));
      }
    }
  }

  /** Merges the threads' work into the widest indexes, and lets go of it. */
  List<Parent> close(Execution execution) {
    List<Part> all = List.copyOf(parts.values());
    parts.clear();
    for (Part part : all) {
      inputs
          .sumArguments()
          .forEach(
              (id, column) ->
                  sumArguments.merge(
                      id,
                      Objects.requireNonNull(part.summed.get(column)).bounds(0),
                      Bounds::union));
    }
    // Long tasks start first, so that short ones fill the end.
    List<Parent.Maker> largestFirst = new ArrayList<>(roots);
    largestFirst.sort(Comparator.comparingLong(Parent.Maker::unmergedBytes).reversed());
    List<Parent> made = Parallel.map(execution, largestFirst, Parent.Maker::finish);
    return Lists.map(roots, root -> made.get(largestFirst.indexOf(root)));
  }

  /** For a run that will have no manifest. Its keys' memory may not be the statement's own. */
  synchronized void discardKeys() {
    keysByJoin.forEach(keys -> keys.codes().close());
    keysByJoin.clear();
  }

  /** The manifest of a closed run, with no layouts yet. */
  synchronized Run describe(ResolvedModel model, KeyFiles keyFiles) {
    List<Run.Lookup> joins = new ArrayList<>();
    for (FlatTable.Lookup lookup : model.flat().lookups()) {
      SeenKeys keys = keysByJoin.get(joins.size());
      joins.add(new Run.Lookup(lookup.member().alias(), keys.hasUnmatched(), keys.isMultiplied()));
    }
    DataFile keys = keyFiles.keys(range, Lists.map(keysByJoin, SeenKeys::codes));
    keysByJoin.clear();
    return new Run(
        model.fingerprint(),
        List.copyOf(files),
        joins,
        keys,
        false,
        null,
        partitionValues,
        partitionTimes,
        sumArguments,
        Map.of());
  }
}
