package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.planner.Planner;
import io.halite.storage.Storage;
import java.nio.file.Path;

/** All that the sessions on one folder share. */
record Database(
    Catalog catalog,
    Storage storage,
    Planner planner,
    PlanCache plans,
    History history,
    Workers workers) {
  static Database open(Path folder) {
    Catalog catalog = Catalog.open(folder);
    try {
      Storage storage = new Storage(folder, defaultMemoryLimit());
      return new Database(
          catalog,
          storage,
          new Planner(storage),
          new PlanCache(),
          new History(),
          new Workers(Runtime.getRuntime().availableProcessors()));
    } catch (RuntimeException | Error failure) {
      catalog.close();
      throw failure;
    }
  }

  static long defaultMemoryLimit() {
    return Runtime.getRuntime().maxMemory() / 4;
  }

  Path folder() {
    return catalog.folder();
  }

  /** The threads end first, so that none is reading the memory that storage frees. */
  void close() {
    try (catalog;
        storage) {
      workers.close();
    }
  }
}
