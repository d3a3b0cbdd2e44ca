package io.halite.session;

import io.halite.build.BuildProgress;
import io.halite.build.BuildRequest;
import io.halite.build.BuildResult;
import io.halite.build.CubeBuilder;
import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Job;
import io.halite.cluster.Cluster;
import io.halite.cluster.ClusterLink;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.job.JobWork;
import io.halite.segment.SegmentChoice;
import io.halite.storage.Storage;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Does a job's work with the cube builder. */
record ModelJobs(Catalog catalog, Storage storage, ClusterLink link, Supplier<Execution> executions)
    implements JobWork {
  @Override
  public Execution newBackgroundExecution() {
    return executions.get();
  }

  @Override
  public boolean canPerform(Job.Order order) {
    return !order.onCluster() || link.isNamed();
  }

  @Override
  public Set<TableName> tablesOf(Job.Order order) {
    CatalogVersion version = catalog.current();
    return version
        .model(order.model())
        .map(model -> Dependents.readBy(model.definition(), version))
        .orElse(Set.of());
  }

  @Override
  public BuildResult perform(Job job, Execution execution, BuildProgress progress) {
    Job.Order order = job.order();
    CatalogVersion version = catalog.current();
    if (version.model(order.model()).filter(m -> m.id().equals(order.modelId())).isEmpty()) {
      throw ErrorCode.UNDEFINED_OBJECT.error(
          "Model " + Names.quote(order.model()) + " was dropped after the job was submitted");
    }
    // A read may have failed for a passing reason, or the file have been put back since.
    Set<String> suspect = storage.damagedFiles();
    if (!suspect.isEmpty()) {
      version.dataflow(order.model()).allFiles().stream()
          .filter(file -> suspect.contains(file.path()))
          .forEach(storage::checkIndexFile);
    }
    CubeBuilder builder = new CubeBuilder(catalog, storage);
    if (!order.onCluster()) {
      return perform(job, builder, execution, progress);
    }
    try (Cluster cluster = link.open()) {
      return perform(job, builder.on(cluster), execution, progress);
    }
  }

  private static BuildResult perform(
      Job job, CubeBuilder builder, Execution execution, BuildProgress progress) {
    Job.Order order = job.order();
    BuildRequest request =
        new BuildRequest(
            order.model(),
            order.from(),
            order.to(),
            Objects.requireNonNullElse(order.only(), SegmentChoice.ANY),
            order.force(),
            job.name());
    return switch (order.kind()) {
      case BUILD -> builder.build(request, execution, progress);
      case MERGE -> builder.merge(request, execution, progress);
      case FREEZE -> builder.freeze(request, execution, progress);
    };
  }

  @Override
  public HaliteException explain(Throwable failure) {
    return Failures.explain(failure);
  }
}
