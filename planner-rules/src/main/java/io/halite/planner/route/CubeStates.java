package io.halite.planner.route;

import io.halite.catalog.CatalogVersion;
import io.halite.model.DataModel;
import io.halite.planner.logical.Lists;
import io.halite.planner.lower.Scans;
import io.halite.planner.model.Models;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.Segment;
import io.halite.storage.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Remembers each model's {@link CubeState} until a commit or a source file changes it. */
public final class CubeStates {
  private final Storage storage;
  private final Models models;
  private final Map<String, CubeState> byModel = new ConcurrentHashMap<>();

  private volatile Frozen frozen = new Frozen(-1, List.of());

  private record Frozen(long versionNumber, List<ResolvedModel> models) {}

  public CubeStates(Storage storage, Models models) {
    this.models = models;
    this.storage = storage;
  }

  List<ResolvedModel> modelsWithFrozenSegments(CatalogVersion version) {
    Frozen known = frozen;
    if (known.versionNumber != version.number()) {
      Predicate<String> hasFrozen =
          name -> version.dataflow(name).segments().stream().anyMatch(Segment::frozen);
      // Resolving models takes a while, which a query with indexes off need not usually spend.
      boolean any = version.models().stream().map(DataModel::name).anyMatch(hasFrozen);
      known =
          new Frozen(
              version.number(),
              any
                  ? Lists.filter(models.usable(version), model -> hasFrozen.test(model.name()))
                  : List.of());
      frozen = known;
    }
    return known.models;
  }

  /** Whether every layout stands for all the source's rows, so that a build would add nothing. */
  public boolean isBuilt(ResolvedModel model, CatalogVersion version, Scans scans) {
    CubeState state = current(model, version, scans);
    return state.unbuilt().isEmpty()
        && state.unread().isEmpty()
        && (state.runs().isEmpty()
            || state.layouts().size() == model.model().indexPlan().layouts().size())
        && state.layouts().stream()
            .allMatch(layout -> !Arrays.asList(layout.files()).contains(null));
  }

  CubeState current(ResolvedModel model, CatalogVersion version, Scans scans) {
    CubeState state = byModel.get(model.name());
    if (state == null || !state.isOf(model, version.dataflow(model.name()), scans)) {
      state = new CubeState(model, version.dataflow(model.name()), scans, storage);
      byModel.keySet().removeIf(name -> version.model(name).isEmpty());
      CubeState earlier = byModel.put(model.name(), state);
      if (earlier != null) {
        earlier.markReplaced();
      }
    }
    return state;
  }
}
