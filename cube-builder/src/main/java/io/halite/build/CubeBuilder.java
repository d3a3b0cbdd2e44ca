package io.halite.build;

import io.halite.build.Scope.Action;
import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.catalog.Workspace;
import io.halite.cluster.Cluster;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.FrozenRows;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.Dataflow;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds, merges, freezes, thaws and drops segments. Cancelling an execution stops its work. */
public final class CubeBuilder {
  private static final int MAX_SOURCE_CHANGES = 3;

  private final Catalog catalog;
  private final Storage storage;
  private final Clock clock;
  private final @Nullable Cluster cluster;

  /** How one try ended. */
  private sealed interface Attempt {}

  private record Published(BuildResult result) implements Attempt {}

  private record SourceChanged(String file) implements Attempt {}

  public CubeBuilder(Catalog catalog, Storage storage) {
    this(catalog, storage, Clock.systemUTC());
  }

  /** The clock gives segments their age. */
  public CubeBuilder(Catalog catalog, Storage storage, Clock clock) {
    this(catalog, storage, clock, null);
  }

  private CubeBuilder(Catalog catalog, Storage storage, Clock clock, @Nullable Cluster cluster) {
    this.cluster = cluster;
    this.catalog = catalog;
    this.storage = storage;
    this.clock = clock;
  }

  /** The same, with the rows read, aggregated and written by a cluster's tasks. */
  public CubeBuilder on(Cluster workers) {
    return new CubeBuilder(catalog, storage, clock, workers);
  }

  /** Builds what is missing, stale or damaged, and applies the model's policies. */
  public BuildResult build(BuildRequest request, Execution execution, BuildProgress progress) {
    return perform(Action.BUILD, request, execution, progress);
  }

  /** Brings the segments up to date, and makes one run of them: or one for each frozen stretch. */
  public BuildResult merge(BuildRequest request, Execution execution, BuildProgress progress) {
    return perform(Action.MERGE, request, execution, progress);
  }

  /** Freezes the segments: as they are if they have lost a file, and otherwise up to date. */
  public BuildResult freeze(BuildRequest request, Execution execution, BuildProgress progress) {
    return perform(Action.FREEZE, request, execution, progress);
  }

  /** Lets the segments follow their source again. Returns how many were frozen. */
  public int thaw(BuildRequest request) {
    AtomicInteger count = new AtomicInteger();
    catalog.commit(
        version -> {
          Chosen chosen = Chosen.of(request, version);
          List<Segment> frozen = Lists.filter(enclosed(chosen, request, version), Segment::frozen);
          count.set(frozen.size());
          Dataflow dataflow =
              withoutEmpty(chosen, request, version)
                  .thawingEmpty(Lists.map(frozen, Segment::range));
          List<Segment> segments =
              Lists.map(
                  dataflow.segments(),
                  s -> !s.isEmpty() && chosen.encloses(s.range()) ? s.withFrozen(false) : s);
          return version.withDataflow(request.model(), dataflow.withSegments(segments));
        });
    return count.get();
  }

  /** Drops the segments, frozen ones only by force. Returns how many there were. */
  public int drop(BuildRequest request) {
    AtomicInteger count = new AtomicInteger();
    catalog.commit(
        version -> {
          Chosen chosen = Chosen.of(request, version);
          List<Segment> dropped = enclosed(chosen, request, version);
          List<Segment> frozen = Lists.filter(dropped, Segment::frozen);
          if (!frozen.isEmpty() && !request.force()) {
            throw FrozenRows.refusal(
                "DROP SEGMENTS", request.model(), frozen, "add FORCE to lose them");
          }
          count.set(dropped.size());
          return version.withDataflow(
              request.model(),
              withoutEmpty(chosen, request, version).without(s -> chosen.encloses(s.range())));
        });
    return count.get();
  }

  /** The model's dataflow, with the chosen periods that were frozen with no rows thawed. */
  private static Dataflow withoutEmpty(
      Chosen chosen, BuildRequest request, CatalogVersion version) {
    return version
        .dataflow(request.model())
        .thawingEmpty(chosen.wholePeriods(version.requireModel(request.model()).definition()));
  }

  private BuildResult perform(
      Action action, BuildRequest request, Execution execution, BuildProgress progress) {
    int sourceChanges = 0;
    while (true) {
      Attempt attempt;
      // The lease ends first, so that closing the workspace can remove the runs that were replaced.
      try (Workspace workspace = catalog.newWorkspace(request.model());
          Lease lease = catalog.lease()) {
        attempt =
            execution.scoped(
                scope -> attempt(action, request, lease.version(), workspace, scope, progress));
      } catch (Publisher.Overtaken lessToDo) {
        continue;
      }
      if (attempt instanceof Published published) {
        return published.result();
      }
      if (attempt instanceof SourceChanged changed && ++sourceChanges == MAX_SOURCE_CHANGES) {
        throw ErrorCode.CONCURRENT_CHANGE.error(
            changed.file() + " kept changing during the build; build again once it is complete");
      }
    }
  }

  private Attempt attempt(
      Action action,
      BuildRequest request,
      CatalogVersion base,
      Workspace workspace,
      Execution execution,
      BuildProgress progress) {
    Chosen chosen = Chosen.of(request, base);
    ResolvedModel model = ModelResolver.resolve(base.requireModel(request.model()), base);
    if (action != Action.BUILD) {
      enclosed(chosen, request, base);
    }
    Scope scope = new Scope(action, request, chosen, model.model().definition(), clock);
    Dataflow dataflow = base.dataflow(model.name());
    Publisher publisher = new Publisher(catalog, base, model, workspace, execution);
    Build.Tools tools =
        new Build.Tools(storage, workspace, execution, progress, publisher, cluster);
    Function<ExternalTable, List<SourceFile>> listing = table -> storage.list(table, base);
    Freshness begun = resumable(model, dataflow, scope, listing);
    Freshness sources = begun != null ? begun : new Freshness(model, dataflow, listing, storage);
    Build build;
    try {
      build = new Build(model, begun != null, sources, scope, tools);
      build.run();
    } catch (HaliteException failure) {
      execution.checkCancelled();
      // A file that is rewritten while it is read can look damaged in any way.
      return findChange(model, sources, listing).orElseThrow(() -> failure);
    }
    return findChange(model, sources, listing).orElseGet(() -> new Published(build.commit()));
  }

  /** The work that this job has recorded beside a dataflow, if it can go on from that. */
  private @Nullable Freshness resumable(
      ResolvedModel model,
      Dataflow dataflow,
      Scope scope,
      Function<ExternalTable, List<SourceFile>> listing) {
    Dataflow.Successor begun = dataflow.successor();
    if (begun == null || !begun.job().equals(scope.request.job())) {
      return null;
    }
    Freshness sources = new Freshness(model, begun.dataflow(), listing, storage);
    // A segment that is frozen as it is has bitmaps of the old dictionaries.
    boolean keepsOldRun =
        dataflow.segments().stream()
            .anyMatch(segment -> scope.freezes(segment.range()) && sources.hasLostFile(segment));
    return keepsOldRun ? null : sources;
  }

  /** Finds a file that is no longer as it was listed. One that has been added harms no run. */
  private static Optional<Attempt> findChange(
      ResolvedModel model, Freshness before, Function<ExternalTable, List<SourceFile>> listing) {
    List<SourceFile> listed = new ArrayList<>(before.listedFactFiles());
    for (int i = 0; i < model.flat().lookups().size(); i++) {
      listed.addAll(before.lookupFiles(i));
    }
    Set<SourceFile> present = new HashSet<>();
    for (FlatTable.Member member : model.flat().members()) {
      List<SourceFile> files = Freshness.filesUnlessGone(listing, member.table());
      present.addAll(files == null ? List.of() : Lists.map(files, SourceFile::underlying));
    }
    return listed.stream()
        .filter(file -> !present.contains(file.underlying()))
        .findFirst()
        .map(file -> new SourceChanged(file.location()));
  }

  /** The chosen segments that have runs. Limits that only cut into such segments are a mistake. */
  private static List<Segment> enclosed(
      Chosen chosen, BuildRequest request, CatalogVersion version) {
    List<Segment> touched =
        Lists.filter(
            version.dataflow(request.model()).segments(),
            segment -> !segment.isEmpty() && chosen.overlaps(segment.range()));
    List<Segment> enclosed = Lists.filter(touched, segment -> chosen.encloses(segment.range()));
    if (enclosed.isEmpty() && !touched.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the range covers only part of "
              + SegmentRange.describe(
                  touched.stream().map(s -> s.range().period()).distinct().sorted().toList())
              + "; widen it to whole segments, which sys.segments lists");
    }
    return enclosed;
  }

  /** Fails if the request names a model, a partition column or a second level that is not there. */
  public static void check(BuildRequest request, CatalogVersion version) {
    Chosen.of(request, version);
  }
}
