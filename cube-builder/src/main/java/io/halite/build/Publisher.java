package io.halite.build;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.table.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Commits one try's dataflows, each as the successor of the one before. */
final class Publisher {
  /** Someone else changed the model's segments first, so less may be left to do. */
  static final class Overtaken extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Catalog catalog;
  private final CatalogVersion base;
  private final ResolvedModel model;
  private final Workspace workspace;
  private final Execution execution;
  private final Set<String> onDisk = new HashSet<>();
  private Dataflow expected;

  Publisher(
      Catalog catalog,
      CatalogVersion base,
      ResolvedModel model,
      Workspace workspace,
      Execution execution) {
    this.catalog = catalog;
    this.base = base;
    this.model = model;
    this.workspace = workspace;
    this.execution = execution;
    expected = base.dataflow(model.name());
    expected.allFiles().forEach(file -> onDisk.add(file.path()));
  }

  /** Records a job's work so far beside the dataflow that queries go on reading. */
  void stage(String job, Dataflow dataflow) {
    publish(expected.withSuccessor(new Dataflow.Successor(job, dataflow)));
  }

  /** Returns the files that no earlier commit listed. */
  List<DataFile> commit(Dataflow dataflow) {
    // A build that found nothing to do leaves an unfinished job its work.
    return publish(dataflow.equals(expected.withSuccessor(null)) ? expected : dataflow);
  }

  private List<DataFile> publish(Dataflow dataflow) {
    List<DataFile> added = Lists.filter(dataflow.allFiles(), file -> onDisk.add(file.path()));
    workspace.sync(Lists.map(added, DataFile::path));
    catalog.commit(
        latest -> {
          execution.checkCancelled();
          checkSameModel(latest);
          if (!latest.dataflow(model.name()).equals(expected)) {
            throw new Overtaken();
          }
          return latest.withDataflow(model.name(), dataflow);
        });
    expected = dataflow;
    return added;
  }

  private void checkSameModel(CatalogVersion latest) {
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
            + " or one of its tables was replaced or dropped during the build; build it again");
  }
}
