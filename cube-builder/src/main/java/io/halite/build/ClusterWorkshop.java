package io.halite.build;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import io.halite.build.ScanTask.Found;
import io.halite.build.ScanTask.Partial;
import io.halite.build.ScanTask.Share;
import io.halite.build.ScanTask.Slice;
import io.halite.build.StagedRows.Block;
import io.halite.build.Workshop.Scanned;
import io.halite.build.Workshop.Stored;
import io.halite.build.Workshop.Wanted;
import io.halite.build.Workshop.Written;
import io.halite.cluster.Cluster;
import io.halite.cluster.ClusterSettings;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.error.ErrorCode;
import io.halite.model.IndexEntity;
import io.halite.model.IndexPlan;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import io.halite.table.Locations;
import io.halite.type.DataType;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Does a build's work as tasks on a cluster. They pass rows and files through a staging folder, so
 * a worker that is lost takes only its running tasks with it.
 */
final class ClusterWorkshop implements Workshop {
  /** Fewer rows do not repay a task, and more take too long to read again. */
  private static final long LEAST_TASK_ROWS = 1_000_000;

  private static final long MOST_TASK_ROWS = 16_000_000;
  private static final long TASKS_PER_SLOT = 2;
  private static final int BLOCKS_PER_TASK = 4;

  private record Sized(SourceFile file, long rows, long earliest) {}

  private final ResolvedModel model;
  private final Freshness sources;
  private final Dictionaries dictionaries;
  private final Storage storage;
  private final Path database;
  private final BuildProgress progress;
  private final Crew crew;
  private final ClusterLayers layers;

  ClusterWorkshop(
      ResolvedModel model,
      Freshness sources,
      Dictionaries dictionaries,
      Build.Tools tools,
      Cluster cluster,
      @Nullable String job) {
    this.model = model;
    this.sources = sources;
    this.dictionaries = dictionaries;
    storage = tools.storage();
    database = storage.indexFiles().folder();
    progress = tools.progress();
    String staging = cluster.settings().get(ClusterSettings.STAGING);
    if (staging != null
        && !Locations.isUrl(staging)
        && PortableFile.isIn(database, Path.of(staging).toAbsolutePath().toString())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          ClusterSettings.STAGING
              + " must be outside the database's folder, since workers write it");
    }
    String name = job == null ? UUID.randomUUID().toString() : job;
    crew = new Crew(model, cluster, name, tools.workspace(), tools.execution());
    layers = new ClusterLayers(crew);
  }

  @Override
  public Execution execution() {
    return crew.execution();
  }

  @Override
  public Reading prepare(List<SourceFile> files, Targets targets) {
    return (draft, complete) -> read(files, targets, draft);
  }

  private Read read(List<SourceFile> files, Targets targets, Draft draft) {
    List<List<Slice>> slices = divide(files);
    List<List<PortableFile>> lookups = new ArrayList<>();
    for (FlatTable.Lookup lookup : model.flat().lookups()) {
      lookups.add(
          PortableFile.of(
              lookup.member().table(), sources.lookupFiles(lookups.size()), database, crew));
    }
    Targets own = targets.of(Set.copyOf(Lists.map(files, SourceFile::version)));
    long blockBytes = Math.max(1, crew.taskBytes() / BLOCKS_PER_TASK);
    Supplier<ScanTask> newScan = () -> new ScanTask(UUID.randomUUID(), own, lookups, blockBytes);
    List<Share> shares = withIds(slices, newScan.get());

    Stage stage = new Stage(progress, BuildProgress.READING, rowsOfAll(slices));
    List<Found> found =
        crew.run(
            "read rows", newScan.get()::aggregate, shares, i -> stage.advance(rows(slices.get(i))));
    Map<FileVersion, FileVersion> sealed = learn(files, found, draft);
    long rows = found.stream().mapToLong(Found::rows).sum();
    stage.finish(rows, SourceFile.totalBytes(files));

    Map<Targets.Target, List<Partial>> byRun = new LinkedHashMap<>();
    for (Found task : found) {
      task.runs().forEach(p -> byRun.computeIfAbsent(p.target(), t -> new ArrayList<>()).add(p));
    }
    return new Read(rows, byRun.values().stream().map(parts -> scanned(parts, sealed)).toList());
  }

  /** Each task's rows: part of a large file, or small files that are close in time. */
  private List<List<Slice>> divide(List<SourceFile> files) {
    ExternalTable fact = model.fact().table();
    List<Sized> sized =
        Parallel.map(
            execution(),
            files,
            file ->
                new Sized(
                    file,
                    storage.statistics(fact, List.of(file)).rows(),
                    ScanSchedule.earliest(model, file, storage)));
    sized.sort(Comparator.comparingLong(Sized::earliest));
    long even = sized.stream().mapToLong(Sized::rows).sum() / (TASKS_PER_SLOT * crew.slots());
    long most =
        crew.settings()
            .count(
                ClusterSettings.TASK_ROWS,
                Longs.constrainToRange(even, LEAST_TASK_ROWS, MOST_TASK_ROWS));
    List<PortableFile> portable =
        PortableFile.of(fact, Lists.map(sized, Sized::file), database, crew);
    List<Slice> slices = new ArrayList<>();
    for (int i = 0; i < sized.size(); i++) {
      long rows = Math.max(1, sized.get(i).rows);
      int parts = Math.toIntExact(LongMath.divide(rows, most, RoundingMode.CEILING));
      for (int part = 0; part < parts; part++) {
        slices.add(new Slice(portable.get(i), part, parts, rows / parts));
      }
    }
    return Crew.pack(slices, Slice::estimatedRows, most);
  }

  /** Extends the dictionaries, if the model has any, by a scan of its own. */
  private List<Share> withIds(List<List<Slice>> slices, ScanTask scan) {
    List<Share> shares = Lists.map(slices, own -> new Share(own, new HashMap<>()));
    Map<String, DataType> types = ClusterDictionaries.typesOf(model);
    if (types.isEmpty()) {
      return shares;
    }
    int parts = ClusterDictionaries.partCount(slices.size(), rowsOfAll(slices), dictionaries);
    Stage stage =
        new Stage(progress, BuildProgress.NUMBERING, slices.size() + types.size() * (parts + 1L));
    List<Map<String, List<Block>>> values =
        crew.run(
            "gather values",
            (own, site) -> scan.gather(own, parts, site),
            slices,
            i -> stage.advance(1));
    ClusterDictionaries numbering = new ClusterDictionaries(crew, dictionaries, stage);
    List<DataFile> written = new ArrayList<>();
    types.forEach(
        (name, type) -> {
          List<List<Block>> own = Lists.map(values, met -> Objects.requireNonNull(met.get(name)));
          List<TaskIds> ids = numbering.extend(name, type, own, written::add);
          for (int i = 0; i < ids.size(); i++) {
            shares.get(i).ids().put(name, ids.get(i));
          }
        });
    stage.finish(written);
    return shares;
  }

  /** Records each file's ranges. Returns its version with a seal, by the one without. */
  private Map<FileVersion, FileVersion> learn(
      List<SourceFile> files, List<Found> found, Draft draft) {
    Map<FileVersion, FileVersion> sealed = new HashMap<>();
    SetMultimap<FileVersion, SegmentRange> ranges = HashMultimap.create();
    for (Found task : found) {
      task.sealed().forEach(version -> sealed.put(version, version));
      task.ranges().forEach(ranges::putAll);
    }
    for (SourceFile file : files) {
      draft.learn(
          sealed.computeIfAbsent(
              file.version(), copied -> storage.sealed(file, execution()).version()),
          ranges.get(file.version()).stream().sorted().toList());
    }
    return sealed;
  }

  private Scanned scanned(List<Partial> parts, Map<FileVersion, FileVersion> sealed) {
    SegmentRange range = parts.get(0).target().range();
    List<Run> runs =
        Lists.map(
            parts,
            part ->
                part.run()
                    .withFactFiles(
                        Lists.map(
                            part.run().factFiles(), f -> Objects.requireNonNull(sealed.get(f)))));
    List<ClusterLayers.Input> roots = new ArrayList<>();
    for (IndexEntity root : SpanningForest.roots(model.model().indexPlan().indexes())) {
      List<StagedRows> rows = new ArrayList<>();
      parts.forEach(part -> rows.addAll(part.roots().get(roots.size())));
      roots.add(new ClusterLayers.Input(root, rows));
    }
    return new Scanned(
        range,
        RunWriter.combine(model, runs, null).factFiles(),
        (wanted, written) -> {
          DataFile keys = keys(range, parts);
          layers.grow(roots, wanted, written);
          return RunWriter.combine(model, runs, keys);
        });
  }

  private @Nullable DataFile keys(SegmentRange range, List<Partial> parts) {
    List<StagedFile> staged = parts.stream().map(Partial::keys).filter(Objects::nonNull).toList();
    if (staged.size() > 1) {
      staged =
          crew.run(
              "keys of " + range,
              (own, site) ->
                  site.stage(
                      Objects.requireNonNull(
                          new KeyFiles(site.storage(), site, site.execution())
                              .union(range, Lists.map(own, site::fetch)))),
              List.of(staged));
    }
    return staged.isEmpty() ? null : crew.receive(staged.get(0), range);
  }

  @Override
  public void rollUp(List<Stored> parents, Wanted wanted, Written written) {
    IndexPlan plan = model.model().indexPlan();
    // Only the smallest parent of each wanted index is worth sending.
    Map<Long, Stored> needed = new TreeMap<>();
    for (IndexEntity index : wanted.indexes()) {
      Stored smallest =
          Collections.min(
              Lists.filter(parents, parent -> plan.indexOf(parent.layout()).covers(index)),
              Comparator.comparingLong(Stored::rows));
      needed.put(smallest.layout().id(), smallest);
    }
    List<ClusterLayers.Input> inputs = new ArrayList<>();
    for (Stored parent : needed.values()) {
      List<DataFile> files = parent.runs().stream().flatMap(run -> run.files().stream()).toList();
      inputs.add(
          new ClusterLayers.Input(
              plan.indexOf(parent.layout()),
              Lists.map(crew.send(files), f -> new StagedRows.LayoutFile(parent.layout(), f))));
    }
    layers.grow(inputs, wanted, written);
  }

  private static long rows(List<Slice> slices) {
    return slices.stream().mapToLong(Slice::estimatedRows).sum();
  }

  private static long rowsOfAll(List<List<Slice>> tasks) {
    return tasks.stream().mapToLong(ClusterWorkshop::rows).sum();
  }

  @Override
  public void close() {
    crew.close();
    progress.finished(BuildProgress.STAGING, 0, crew.stagedBytes());
  }
}
