package io.halite.planner.route;

import io.halite.catalog.CatalogVersion;
import io.halite.planner.lower.Scans;
import io.halite.planner.model.ResolvedModel;
import io.halite.storage.Storage;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers each model's {@link CubeState} until a commit or a source file changes it. */
public final class CubeStates {
  private final Storage storage;
  private final Map<String, CubeState> byModel = new ConcurrentHashMap<>();

  public CubeStates(Storage storage) {
    this.storage = storage;
  }

  CubeState current(ResolvedModel model, CatalogVersion version, Scans scans) {
    CubeState state = byModel.get(model.name());
    if (state == null || !state.isOf(model, version.dataflow(model.name()), scans)) {
      state = new CubeState(model, version.dataflow(model.name()), scans, storage);
      byModel.keySet().removeIf(name -> version.model(name).isEmpty());
      byModel.put(model.name(), state);
    }
    return state;
  }
}
