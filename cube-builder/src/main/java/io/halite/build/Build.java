package io.halite.build;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.halite.build.BuildPlan.Placed;
import io.halite.build.ScanSchedule.Step;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.Dataflow.FactFile;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.SourceFile;
import io.halite.storage.Storage;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One try at a build: from a model's dataflow and today's files to the dataflow to publish. */
final class Build {
  /** A dataflow whose files are all on the disk, and what making it took. */
  record Outcome(Dataflow dataflow, BuildResult result) {}

  private final ResolvedModel model;
  private final Dataflow base;
  private final Freshness sources;
  private final Storage storage;
  private final Execution execution;
  private final BuildProgress progress;
  private final List<Placed> made = new ArrayList<>();
  private final Map<FileVersion, List<SegmentRange>> scanned = new HashMap<>();
  private long sourceRows;

  Build(
      ResolvedModel model,
      Dataflow base,
      Freshness sources,
      Storage storage,
      Execution execution,
      BuildProgress progress) {
    this.model = model;
    this.base = base;
    this.sources = sources;
    this.storage = storage;
    this.execution = execution;
    this.progress = progress;
  }

  Outcome run(BuildRequest request, Workspace workspace) {
    BuildPlan plan = new BuildPlan(model, base, sources, request);
    RunWriter writer = new RunWriter(model, sources, storage, workspace, execution);
    Dictionaries dictionaries = new Dictionaries(model, plan.dictionaries(base), storage);
    List<OpenRun> open = scan(plan, writer, dictionaries);

    long layouts = model.model().indexPlan().layouts().size();
    long missing = plan.extensions.stream().mapToLong(e -> layouts - e.built().size()).sum();
    Stage stage = new Stage(progress, "writing layouts", layouts * open.size() + missing);
    made.addAll(Parallel.map(execution, open, run -> writer.finish(run, () -> stage.advance(1))));
    made.addAll(
        Parallel.map(
            execution, plan.extensions, run -> writer.extend(run, () -> stage.advance(1))));
    List<DataFile> files = writer.files();
    List<DataFile> dictionaryFiles = dictionaries.write(workspace, execution);
    workspace.sync(Lists.map(Lists.concat(files, dictionaryFiles), DataFile::path));

    Dataflow dataflow = dataflow(Lists.concat(plan.kept, made), dictionaries);
    int built = made.stream().map(Placed::range).collect(toSet()).size();
    return new Outcome(
        dataflow,
        new BuildResult(
            model.name(),
            built,
            dataflow.segments().size() - built,
            plan.removedRuns(),
            scanned.size(),
            sourceRows,
            writer.layoutCount(),
            files.stream().mapToLong(DataFile::rows).sum(),
            files.stream().mapToLong(DataFile::bytes).sum()));
  }

  /** Reads the fact files, finishing runs along the way. Returns those open at the end. */
  private List<OpenRun> scan(BuildPlan plan, RunWriter writer, Dictionaries dictionaries) {
    List<SourceFile> files = plan.filesToRead();
    if (files.isEmpty()) {
      return List.of();
    }
    RootInputs inputs = new RootInputs(model, dictionaries, execution.threads());
    Flattening flattening =
        new Flattening(
            model.flat(),
            inputs.inputs(),
            i ->
                storage.source(
                    model.flat().lookups().get(i).member().table(), sources.lookupFiles(i)),
            execution);
    FactScan scan = new FactScan(model, plan, inputs, flattening, execution);
    List<Step> steps = ScanSchedule.of(model, files, scan.columns(), storage, execution);
    long rows =
        steps.stream()
            .flatMap(step -> step.pieces().stream())
            .mapToLong(piece -> piece.split().estimatedRows())
            .sum();
    Stage stage = new Stage(progress, "reading rows", rows);
    for (Step step : steps) {
      scan.read(step.pieces(), piece -> stage.advance(piece.split().estimatedRows()));
      made.addAll(
          Parallel.map(execution, scan.take(step::completes), run -> writer.finish(run, () -> {})));
    }
    files.forEach(file -> scanned.put(file.version(), scan.rangesOf(file)));
    sourceRows = scan.rowsRead();
    return scan.take(range -> true);
  }

  private Dataflow dataflow(List<Placed> runs, Dictionaries dictionaries) {
    Map<SegmentRange, List<Run>> byRange =
        runs.stream()
            .collect(groupingBy(Placed::range, TreeMap::new, mapping(Placed::run, toList())));
    List<Segment> segments = new ArrayList<>();
    Map<SegmentRange, Segment> old = new HashMap<>();
    base.segments().forEach(segment -> old.put(segment.range(), segment));
    byRange.forEach(
        (range, held) -> {
          Segment same = old.get(range);
          // Keeping the object spares the commit, and every cache, an unchanged segment.
          segments.add(same != null && same.runs().equals(held) ? same : new Segment(range, held));
        });
    return new Dataflow(model.fingerprint(), factFiles(runs), segments, dictionaries.files());
  }

  /** Today's files, and any earlier versions that a stale run outside the request still holds. */
  private List<FactFile> factFiles(List<Placed> runs) {
    Map<FileVersion, List<SegmentRange>> ranges = new HashMap<>();
    if (base.fingerprint().equals(model.fingerprint())) {
      Set<FileVersion> held =
          runs.stream().flatMap(placed -> placed.run().factFiles().stream()).collect(toSet());
      for (FactFile file : base.files()) {
        if (held.contains(file.version()) || sources.current(file.version()) != null) {
          ranges.put(file.version(), file.ranges());
        }
      }
    }
    ranges.putAll(scanned);
    return ranges.entrySet().stream()
        .map(entry -> new FactFile(entry.getKey(), entry.getValue()))
        .sorted(
            Comparator.comparing((FactFile file) -> file.version().path())
                .thenComparingLong(file -> file.version().modifiedNanos()))
        .toList();
  }
}
