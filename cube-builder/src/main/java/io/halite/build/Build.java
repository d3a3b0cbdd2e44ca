package io.halite.build;

import io.halite.build.BuildPlan.Placed;
import io.halite.build.Workshop.Scanned;
import io.halite.catalog.Workspace;
import io.halite.cluster.Cluster;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.error.ErrorCode;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.FrozenRows;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One try at a build: from a model's dataflow and today's files to the dataflow to publish. */
final class Build {
  /**
   * A job works at least this many times as long as its last commit took before it makes another.
   */
  private static final int WORK_PER_COMMIT = 20;

  /** What a build works with. With no cluster, all is done in this process. */
  record Tools(
      Storage storage,
      Workspace workspace,
      Execution execution,
      BuildProgress progress,
      Publisher publisher,
      @Nullable Cluster cluster) {}

  private final ResolvedModel model;
  private final Dataflow base;
  private final Freshness sources;
  private final Scope scope;
  private final Tools tools;
  private final Execution execution;
  private final Damage damage;
  private final BuildPlan plan;
  private final Draft draft;
  private final Dictionaries dictionaries;
  private final LookupLedger lookups;
  private final Workshop workshop;
  private final RunWriter writer;
  private final List<SourceFile> files;
  private final boolean startsDictionaries;
  private final int discardedRuns;
  private long nextCommitNanos = System.nanoTime();
  private long sourceRows;
  private int merged;

  /**
   * Decides what to do.
   *
   * @param resumed whether the sources' dataflow is this job's own, which no query reads yet
   */
  Build(ResolvedModel model, boolean resumed, Freshness sources, Scope scope, Tools tools) {
    Dataflow latest = sources.dataflow();
    this.model = model;
    this.sources = sources;
    this.scope = scope;
    this.tools = tools;
    Stage stage = new Stage(tools.progress, BuildProgress.DETECT, 1);
    sources.requireCompared();
    spareUnrecognized(latest);
    EmptyLookups.disregard(model, sources, scope, tools.storage, tools.execution);
    // Runs of another definition may have ranges of another size, so they go even if not asked for.
    base = latest.fingerprint().equals(model.fingerprint()) ? latest : Dataflow.EMPTY;
    discardedRuns = runCount(latest) - runCount(base);
    damage = new Damage(model, base, scope, tools.storage, tools.execution);
    plan = new BuildPlan(model, base, sources, scope, damage);
    draft = new Draft(plan, base, sources);
    files = plan.filesToRead();
    execution = BuildThreads.fit(tools.execution, SourceFile.totalBytes(files), base);
    dictionaries = new Dictionaries(model, plan.dictionaries(base), tools.storage);
    startsDictionaries =
        resumed || (scope.isForced() && dictionaries.files().size() < base.dictionaries().size());
    lookups = new LookupLedger(model, base, sources, tools.storage, execution);
    KeyFiles keyFiles = new KeyFiles(tools.storage, tools.workspace, execution);
    stage.advance(1);
    stage.finish(0, SourceFile.totalBytes(files));
    workshop =
        tools.cluster == null
            ? new LocalWorkshop(model, sources, dictionaries, keyFiles, tools, execution)
            : new ClusterWorkshop(
                model, sources, dictionaries, tools, tools.cluster, scope.request.job());
    writer =
        new RunWriter(model, scope.isForced() ? scope.request.job() : null, keyFiles, workshop);
  }

  /** Does the work, up to the last commit. */
  void run() {
    try (workshop) {
      work();
    }
  }

  private void work() {
    if (!files.isEmpty()) {
      sources.requireLookups();
    }
    // A file that no build has read may hold the vanished files' rows under a new name.
    if (files.stream().allMatch(file -> sources.rangesOf(file) != null)) {
      refuseToDiscard();
    }
    Workshop.Read read = prepare().read(draft, runs -> finish(runs, () -> {}));
    sourceRows = read.rows();
    refuseToDiscard();
    writeLayers(read.runs());
    draft.dropReplaced();
    Merges merges = new Merges(scope, draft, damage);
    // A kept table may be built every few seconds, and each build adds a run to a segment.
    mergeRuns(isKept() ? merges.batches() : merges.compacted(sources.compactions()));
    draft.freeze(scope::freezes);
    draft.freezeEmpty(scope.periodsToFreeze());
    merge();
    // It may read a lookup, and a change to that must be met before the last commit.
    lookups.complete(draft.segments());
  }

  /** A large lookup keeps one thread busy with its hashes, and another with its join. */
  private Workshop.Reading prepare() {
    Workshop.Reading[] reading = {(unused, complete) -> new Workshop.Read(0, List.of())};
    List<Runnable> tasks = new ArrayList<>();
    tasks.add(() -> lookups.prepare(!files.isEmpty(), tools.progress));
    if (!files.isEmpty()) {
      tasks.add(() -> reading[0] = workshop.prepare(files, plan.targets));
    }
    Parallel.run(execution, tasks.size(), i -> tasks.get(i).run());
    return reading[0];
  }

  BuildResult commit() {
    Stage extending = new Stage(tools.progress, BuildProgress.DICTIONARIES, dictionaryCount());
    List<DataFile> entries = dictionaries.write(tools.workspace, execution);
    extending.advance(dictionaryCount());
    extending.finish(entries);
    Stage stage = new Stage(tools.progress, BuildProgress.COMMIT, 1);
    Dataflow dataflow =
        isKept()
            ? JoinedSlices.of(dataflow(), sources.factFiles())
            : CompactedFiles.adopt(dataflow(), sources.compactions());
    List<DataFile> added = tools.publisher.commit(dataflow);
    stage.advance(1);
    stage.finish(added);
    List<DataFile> written = writer.files();
    return new BuildResult(
        model.name(),
        draft.builtSegments(),
        Lists.filter(dataflow.segments(), s -> !s.isEmpty()).size() - draft.builtSegments(),
        plan.replaced.size() + discardedRuns,
        files.size(),
        sourceRows,
        writer.layoutCount(),
        DataFile.totalRows(written),
        DataFile.totalBytes(written),
        new BuildResult.Upkeep(
            merged, newlyFrozen(dataflow), plan.expiredSegments(), damage.count()));
  }

  /**
   * An edit that leaves a frozen run nothing drops it or fails. So this one's SQL has come to mean
   * something else by itself, as under another release or other time zone rules.
   */
  private void spareUnrecognized(Dataflow dataflow) {
    List<LayoutEntity> layouts = model.model().indexPlan().layouts();
    Predicate<Run> unrecognized =
        run ->
            !run.layouts().isEmpty()
                && layouts.stream().allMatch(layout -> model.filesOf(run, layout) == null);
    List<Segment> lost =
        Lists.filter(
            dataflow.segments(), s -> s.frozen() && s.runs().stream().anyMatch(unrecognized));
    if (!lost.isEmpty()) {
      throw FrozenRows.refusal(
          "building under another meaning of the definitions",
          model.name(),
          lost,
          "use the release that froze them, or THAW or DROP SEGMENTS");
    }
  }

  private void refuseToDiscard() {
    List<SegmentRange> lost =
        draft.orphaned().stream().map(plan.targets::segmentOf).distinct().toList();
    if (lost.isEmpty()) {
      return;
    }
    String target =
        " SEGMENTS OF "
            + Names.quote(model.name())
            + Chosen.words(lost, model.model().definition());
    throw ErrorCode.DEPENDENT_OBJECTS.error(
        "source files of "
            + SegmentRange.describe(lost)
            + " have vanished, and building would discard their rows; keep them with FREEZE"
            + target
            + ", or let them go with DROP"
            + target);
  }

  private void writeLayers(List<Scanned> open) {
    long total = (long) model.model().indexPlan().layouts().size() * open.size();
    for (BuildPlan.Extension extension : plan.extensions) {
      total +=
          extension.wanted().stream()
              .flatMap(index -> index.layouts().stream())
              .filter(layout -> !extension.built().contains(layout))
              .count();
    }
    Stage stage = new Stage(tools.progress, BuildProgress.LAYERS, total);
    finish(open, () -> stage.advance(1));
    Parallel.run(
        workshop.execution(),
        plan.extensions.size(),
        i -> {
          BuildPlan.Extension extension = plan.extensions.get(i);
          Run extended = writer.extend(extension, () -> stage.advance(1));
          change(() -> draft.extend(extension.placed(), extended));
        });
    stage.finish(writer.files());
  }

  private void finish(List<Scanned> runs, Runnable layoutDone) {
    Parallel.run(
        workshop.execution(),
        runs.size(),
        i -> {
          Scanned run = runs.get(i);
          Placed made = writer.finish(run, plan.layoutsOf(run.files(), run.range()), layoutDone);
          change(() -> draft.add(made));
        });
  }

  private boolean isKept() {
    return model.fact().table().format().isKept();
  }

  private void mergeRuns(List<Merges.Group> groups) {
    for (Merges.Group group : Lists.filter(groups, this::keepsDigests)) {
      Run run = writer.merge(group);
      change(() -> draft.mergeRuns(group.parts().get(0), run));
    }
  }

  /** With no digests, a frozen run would be outdated for good by a change to anyone's keys. */
  private boolean keepsDigests(Merges.Group group) {
    return !(group.parts().get(0).frozen() || scope.freezes(group.range())) || lookups.canDigest();
  }

  private void merge() {
    List<Merges.Group> groups =
        Lists.filter(new Merges(scope, draft, damage).groups(), this::keepsDigests);
    Stage stage = new Stage(tools.progress, BuildProgress.MERGE, groups.size());
    int before = writer.files().size();
    Parallel.run(
        workshop.execution(),
        groups.size(),
        i -> {
          Merges.Group group = groups.get(i);
          Run run = writer.merge(group);
          Segment whole = new Segment(group.range(), List.of(run), group.parts().get(0).frozen());
          change(() -> draft.merge(group.parts(), whole));
          stage.advance(1);
        });
    merged = groups.stream().mapToInt(group -> group.parts().size()).sum();
    stage.finish(writer.files().stream().skip(before).toList());
  }

  /** No fact file is being read while this runs, so the dictionaries stand still. */
  private synchronized void change(Runnable edit) {
    edit.run();
    long start = System.nanoTime();
    String job = scope.request.job();
    if (job != null && start - nextCommitNanos >= 0 && draft.orphaned().isEmpty()) {
      dictionaries.write(tools.workspace, execution);
      if (startsDictionaries) {
        // No query may meet old bitmaps and a new dictionary together.
        tools.publisher.stage(job, dataflow());
      } else {
        tools.publisher.commit(dataflow());
      }
      long end = System.nanoTime();
      nextCommitNanos = end + WORK_PER_COMMIT * (end - start);
    }
  }

  private Dataflow dataflow() {
    List<Segment> segments = lookups.complete(draft.segments());
    return new Dataflow(
        model.fingerprint(), draft.factFiles(), segments, lookups.versions(), dictionaries.files());
  }

  private long dictionaryCount() {
    return model.model().measures().stream()
        .filter(measure -> model.measure(measure.id()).function().dictionaryType() != null)
        .count();
  }

  /** Counts those that took in a range which was not frozen before. */
  private int newlyFrozen(Dataflow dataflow) {
    List<SegmentRange> before =
        Lists.map(Lists.filter(base.segments(), Segment::frozen), Segment::range);
    return Lists.filter(
            dataflow.segments(), s -> s.frozen() && !s.isEmpty() && !before.contains(s.range()))
        .size();
  }

  private static int runCount(Dataflow dataflow) {
    return dataflow.segments().stream().mapToInt(segment -> segment.runs().size()).sum();
  }
}
