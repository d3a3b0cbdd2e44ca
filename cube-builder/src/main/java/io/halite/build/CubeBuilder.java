package io.halite.build;

import io.halite.build.Scope.Action;
import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.FrozenRows;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.Dataflow;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.SourceFile;
import io.halite.storage.Storage;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Builds, merges, freezes, thaws and drops segments. Cancelling an execution stops its work. */
public final class CubeBuilder {
  private static final int MAX_SOURCE_CHANGES = 3;

  private final Catalog catalog;
  private final Storage storage;
  private final Clock clock;

  /** How one try ended. */
  private sealed interface Attempt {}

  private record Published(BuildResult result) implements Attempt {}

  private record SourceChanged(String file) implements Attempt {}

  public CubeBuilder(Catalog catalog, Storage storage) {
    this(catalog, storage, Clock.systemUTC());
  }

  /** The clock gives segments their age. */
  public CubeBuilder(Catalog catalog, Storage storage, Clock clock) {
    this.catalog = catalog;
    this.storage = storage;
    this.clock = clock;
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
          count.set(Lists.filter(enclosed(request, version), Segment::frozen).size());
          Dataflow dataflow = version.dataflow(request.model());
          List<Segment> segments =
              Lists.map(
                  dataflow.segments(),
                  s -> s.withFrozen(s.frozen() && !request.range().encloses(s.range())));
          return version.withDataflow(request.model(), dataflow.withSegments(segments));
        });
    return count.get();
  }

  /** Drops the segments, frozen ones only by force. Returns how many there were. */
  public int drop(BuildRequest request) {
    AtomicInteger count = new AtomicInteger();
    catalog.commit(
        version -> {
          List<Segment> dropped = enclosed(request, version);
          List<Segment> frozen = Lists.filter(dropped, Segment::frozen);
          if (!frozen.isEmpty() && !request.force()) {
            throw FrozenRows.refusal(
                "DROP SEGMENTS", request.model(), frozen, "add FORCE to lose them");
          }
          count.set(dropped.size());
          Dataflow dataflow = version.dataflow(request.model());
          List<Segment> segments =
              Lists.filter(dataflow.segments(), s -> !request.range().encloses(s.range()));
          return version.withDataflow(request.model(), dataflow.withSegments(segments));
        });
    return count.get();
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
    ResolvedModel model = ModelResolver.resolve(requireModel(request, base), base);
    if (action != Action.BUILD) {
      enclosed(request, base);
    }
    Scope scope = new Scope(action, request, model.model().definition(), clock);
    Dataflow dataflow = base.dataflow(model.name());
    Publisher publisher = new Publisher(catalog, base, model, workspace, execution);
    Build.Tools tools = new Build.Tools(storage, workspace, execution, progress, publisher);
    Freshness sources = new Freshness(model, dataflow, t -> list(t, model, dataflow), storage);
    Build build;
    try {
      build = new Build(model, dataflow, sources, scope, tools);
      build.run();
    } catch (HaliteException failure) {
      execution.checkCancelled();
      // A file that is rewritten while it is read can look damaged in any way.
      return findChange(model, dataflow, sources).orElseThrow(() -> failure);
    }
    return findChange(model, dataflow, sources).orElseGet(() -> new Published(build.commit()));
  }

  /** Once there are segments, a fact location that is gone only means that its files are. */
  private List<SourceFile> list(ExternalTable table, ResolvedModel model, Dataflow dataflow) {
    try {
      return storage.list(table);
    } catch (HaliteException e) {
      if (e.code() == ErrorCode.UNDEFINED_FILE
          && table.equals(model.fact().table())
          && dataflow.fingerprint().equals(model.fingerprint())
          && !dataflow.segments().isEmpty()) {
        return List.of();
      }
      throw e;
    }
  }

  /** Finds a file that is no longer as it was listed. One that has been added harms no run. */
  private Optional<Attempt> findChange(ResolvedModel model, Dataflow dataflow, Freshness before) {
    List<SourceFile> listed = new ArrayList<>(before.factFiles());
    Set<SourceFile> present = new HashSet<>(list(model.fact().table(), model, dataflow));
    for (int i = 0; i < model.flat().lookups().size(); i++) {
      listed.addAll(before.lookupFiles(i));
      present.addAll(storage.list(model.flat().lookups().get(i).member().table()));
    }
    return listed.stream()
        .filter(file -> !present.contains(file))
        .findFirst()
        .map(file -> new SourceChanged(file.location()));
  }

  /** The segments between the limits. Limits that only cut into segments are a mistake. */
  private static List<Segment> enclosed(BuildRequest request, CatalogVersion version) {
    SegmentRange range = request.range();
    List<Segment> touched =
        Lists.filter(
            version.dataflow(requireModel(request, version).name()).segments(),
            segment -> range.overlaps(segment.range()));
    List<Segment> enclosed = Lists.filter(touched, segment -> range.encloses(segment.range()));
    if (enclosed.isEmpty() && !touched.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the range covers only part of "
              + SegmentRange.describe(Lists.map(touched, Segment::range))
              + "; widen it to whole segments, which sys.segments lists");
    }
    return enclosed;
  }

  /** The request's model, which must have a partition column if the request has limits. */
  public static DataModel requireModel(BuildRequest request, CatalogVersion version) {
    DataModel model = version.requireModel(request.model());
    if (model.definition().partition() == null && !request.range().equals(SegmentRange.ALL)) {
      throw ErrorCode.WRONG_OBJECT_TYPE.error(
          "model " + Names.quote(model.name()) + " has no partition column; leave out FROM and TO");
    }
    return model;
  }
}
