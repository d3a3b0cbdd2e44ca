package io.halite.build;

import io.halite.build.ScanSchedule.Piece;
import io.halite.build.ScanSchedule.Step;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.spill.Rows;
import io.halite.model.IndexEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.LayoutFiles;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import java.util.List;
import java.util.function.Consumer;

/** Does a build's work on this process's threads. */
final class LocalWorkshop implements Workshop {
  private final ResolvedModel model;
  private final Freshness sources;
  private final Dictionaries dictionaries;
  private final KeyFiles keyFiles;
  private final Storage storage;
  private final BuildProgress progress;
  private final Execution execution;
  private final Layers layers;

  LocalWorkshop(
      ResolvedModel model,
      Freshness sources,
      Dictionaries dictionaries,
      KeyFiles keyFiles,
      Build.Tools tools,
      Execution execution) {
    this.model = model;
    this.sources = sources;
    this.dictionaries = dictionaries;
    this.keyFiles = keyFiles;
    this.execution = execution;
    storage = tools.storage();
    progress = tools.progress();
    layers = new Layers(model, tools.workspace(), execution);
  }

  @Override
  public Execution execution() {
    return execution;
  }

  @Override
  public Reading prepare(List<SourceFile> files, Targets targets) {
    RootInputs inputs =
        new RootInputs(
            model,
            SpanningForest.roots(model.model().indexPlan().indexes()),
            dictionaries::function,
            execution);
    Flattening flattening =
        new Flattening(
            model.flat(),
            inputs.inputs(),
            i ->
                storage.source(
                    model.flat().lookups().get(i).member().table(), sources.lookupFiles(i)),
            execution);
    FactScan scan = new FactScan(model, targets, inputs, flattening, execution);
    List<SourceFile> sealed =
        Parallel.map(execution, files, file -> storage.sealed(file, execution));
    FactLeaves leaves =
        new FactLeaves(
            model, Lists.map(inputs.inputs(), RootInputs.Input::expression), scan.columns());
    List<Step> scheduled = ScanSchedule.of(model, sealed, leaves, storage, execution);
    List<Step> steps = flattening.spills() ? ScanSchedule.asOne(scheduled) : scheduled;
    return (draft, complete) -> read(sealed, steps, scan, draft, complete);
  }

  private Read read(
      List<SourceFile> files,
      List<Step> steps,
      FactScan scan,
      Draft draft,
      Consumer<List<Scanned>> complete) {
    long rows =
        steps.stream()
            .flatMap(step -> step.pieces().stream())
            .mapToLong(piece -> piece.split().estimatedRows())
            .sum();
    Stage stage = new Stage(progress, BuildProgress.READING, rows);
    for (Step step : steps) {
      scan.read(step.pieces(), piece -> stage.advance(piece.split().estimatedRows()));
      step.pieces().stream()
          .map(Piece::file)
          .distinct()
          .forEach(file -> draft.learn(file.version(), scan.rangesOf(file)));
      complete.accept(Lists.map(scan.take(step::completes), this::scanned));
    }
    // A file with no row is in no step.
    files.forEach(file -> draft.learn(file.version(), scan.rangesOf(file)));
    stage.finish(scan.rowsRead(), SourceFile.totalBytes(files));
    return new Read(scan.rowsRead(), Lists.map(scan.take(range -> true), this::scanned));
  }

  private Scanned scanned(OpenRun run) {
    return new Scanned(
        run.range(),
        run.files(),
        (wanted, written) -> {
          layers.grow(run.close(execution), wanted, written);
          return run.describe(model, keyFiles);
        });
  }

  @Override
  public void rollUp(List<Stored> parents, Wanted wanted, Written written) {
    layers.grow(Parallel.map(execution, parents, this::parent), wanted, written);
  }

  private Parent parent(Stored stored) {
    IndexEntity index = model.model().indexPlan().indexOf(stored.layout());
    if (stored.runs().size() == 1) {
      return new Parent(
          index,
          stored.rows(),
          () -> PlanRunner.store(scan(stored, stored.runs().get(0)), execution));
    }
    Parent.Maker merged = Parent.Maker.merging(model, index, execution);
    BatchSink sink = merged.newSink();
    for (LayoutFiles run : stored.runs()) {
      try (Rows part = PlanRunner.store(scan(stored, run), execution)) {
        part.forEach(sink::add);
      }
    }
    return merged.finish();
  }

  private Plan scan(Stored stored, LayoutFiles run) {
    return Layers.scan(model, stored.layout(), run.files(), storage);
  }
}
