package io.halite.build;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.Dataflow;
import io.halite.segment.SegmentRange;
import io.halite.storage.SourceFile;
import io.halite.storage.Storage;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs BUILD MODEL. A build publishes everything in one commit, or leaves no trace. */
public final class CubeBuilder {
  private static final int MAX_SOURCE_CHANGES = 3;

  private final Catalog catalog;
  private final Storage storage;

  /** How one try ended. */
  private sealed interface Attempt {}

  private record Published(BuildResult result) implements Attempt {}

  private record SourceChanged(String file) implements Attempt {}

  /** Another build of the model committed first, so less may be left to do. */
  private record Overtaken() implements Attempt {}

  public CubeBuilder(Catalog catalog, Storage storage) {
    this.catalog = catalog;
    this.storage = storage;
  }

  /** Builds what is missing or stale. Cancelling the execution stops it. */
  public BuildResult build(BuildRequest request, Execution execution, BuildProgress progress) {
    int sourceChanges = 0;
    while (true) {
      Attempt attempt;
      // The lease ends first, so that closing the workspace can remove the runs that were replaced.
      try (Workspace workspace = catalog.newWorkspace(request.model());
          Lease lease = catalog.lease()) {
        attempt = attempt(request, lease.version(), workspace, execution, progress);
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
      BuildRequest request,
      CatalogVersion base,
      Workspace workspace,
      Execution execution,
      BuildProgress progress) {
    ResolvedModel model = ModelResolver.resolve(base.requireModel(request.model()), base);
    if (model.partitioning() == null && !request.range().equals(SegmentRange.ALL)) {
      throw ErrorCode.WRONG_OBJECT_TYPE.error(
          "model "
              + Names.quote(model.name())
              + " has no partition column; build it without FROM and TO");
    }
    Dataflow dataflow = base.dataflow(model.name());
    Freshness sources = new Freshness(model, dataflow, storage::list);
    Build.Outcome outcome;
    try {
      outcome =
          new Build(model, dataflow, sources, storage, execution, progress).run(request, workspace);
    } catch (HaliteException failure) {
      execution.checkCancelled();
      // A file that is rewritten while it is read can look damaged in any way.
      return findChange(model, sources).orElseThrow(() -> failure);
    }
    Optional<Attempt> change = findChange(model, sources);
    if (change.isPresent()) {
      return change.get();
    }
    CatalogVersion committed =
        catalog.commit(
            latest -> {
              execution.checkCancelled();
              checkSameModel(model, base, latest);
              return latest.dataflow(model.name()).equals(dataflow)
                  ? latest.withDataflow(model.name(), outcome.dataflow())
                  : latest;
            });
    return committed.dataflow(model.name()).equals(outcome.dataflow())
        ? new Published(outcome.result())
        : new Overtaken();
  }

  /** Finds a file that is no longer as it was listed. One that has been added harms no run. */
  private Optional<Attempt> findChange(ResolvedModel model, Freshness before) {
    Freshness now = new Freshness(model, Dataflow.EMPTY, storage::list);
    List<SourceFile> listed = new ArrayList<>(before.factFiles());
    Set<SourceFile> present = new HashSet<>(now.factFiles());
    for (int i = 0; i < model.flat().lookups().size(); i++) {
      listed.addAll(before.lookupFiles(i));
      present.addAll(now.lookupFiles(i));
    }
    return listed.stream()
        .filter(file -> !present.contains(file))
        .findFirst()
        .map(file -> new SourceChanged(file.location()));
  }

  private static void checkSameModel(
      ResolvedModel model, CatalogVersion base, CatalogVersion latest) {
    if (latest.definitionVersion() == base.definitionVersion()) {
      return;
    }
    if (latest.model(model.name()).filter(model.model()::equals).isPresent()) {
      ResolvedModel now = ModelResolver.resolve(model.model(), latest);
      if (now.fingerprint().equals(model.fingerprint())
          && model.model().indexPlan().layouts().stream()
              .allMatch(layout -> now.fingerprint(layout).equals(model.fingerprint(layout)))) {
        return;
      }
    }
    throw ErrorCode.CONCURRENT_CHANGE.error(
        "model "
            + Names.quote(model.name())
            + " or one of its tables was replaced or dropped during the build, so nothing was built");
  }
}
