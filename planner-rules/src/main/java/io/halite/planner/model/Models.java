package io.halite.planner.model;

import io.halite.catalog.CatalogVersion;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers the resolved models of the latest definitions that anyone asked about. */
public final class Models {
  private volatile Generation generation = new Generation(-1);

  private static final class Generation {
    final long definitionVersion;
    final Map<String, ResolvedModel> byName = new ConcurrentHashMap<>();
    volatile @Nullable List<ResolvedModel> usable;

    Generation(long definitionVersion) {
      this.definitionVersion = definitionVersion;
    }
  }

  /** Resolves a model of a committed version, or says why its tables no longer allow that. */
  public ResolvedModel resolve(DataModel model, CatalogVersion version) {
    return generation(version)
        .byName
        .computeIfAbsent(model.name(), name -> ModelResolver.resolve(model, version));
  }

  /** The models that still resolve. One whose table was replaced by another may not. */
  public List<ResolvedModel> usable(CatalogVersion version) {
    Generation current = generation(version);
    List<ResolvedModel> usable = current.usable;
    if (usable == null) {
      usable = new ArrayList<>();
      for (DataModel model : version.models()) {
        try {
          usable.add(resolve(model, version));
        } catch (HaliteException unresolvable) {
          // Queries go to the source, and BUILD MODEL reports the reason.
        }
      }
      current.usable = usable;
    }
    return usable;
  }

  private Generation generation(CatalogVersion version) {
    Generation current = generation;
    if (current.definitionVersion != version.definitionVersion()) {
      current = new Generation(version.definitionVersion());
      generation = current;
    }
    return current;
  }
}
