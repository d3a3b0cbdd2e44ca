package io.halite.storage.ingest;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.error.HaliteException;
import io.halite.storage.Storage;
import io.halite.table.ExternalTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Keeps one {@link Ingester} going for each of a database's streams. */
public final class Ingestion implements AutoCloseable {
  private final Catalog catalog;
  private final Storage storage;
  private final Function<Throwable, HaliteException> explain;
  private final List<Ingester> running = new ArrayList<>();
  private final List<Ingester> stopping = new ArrayList<>();
  private long definitionsSeen = -1;

  /** {@code explain} puts any failure in a user's words. */
  public Ingestion(Catalog catalog, Storage storage, Function<Throwable, HaliteException> explain) {
    this.catalog = catalog;
    this.storage = storage;
    this.explain = explain;
  }

  /** Starts and stops threads to suit a version's tables. It waits for none of them. */
  public synchronized void notice(CatalogVersion version) {
    if (version.definitionVersion() <= definitionsSeen || catalog.isReadOnly()) {
      return;
    }
    definitionsSeen = version.definitionVersion();
    stopping.removeIf(Ingester::hasEnded);
    for (Ingester ingester : List.copyOf(running)) {
      if (!version.has(ingester.log().table())) {
        ingester.stop();
        running.remove(ingester);
        stopping.add(ingester);
      }
    }
    for (ExternalTable table : version.tables()) {
      if (Rejects.isIngesting(table)
          && !StreamOptions.of(table).paused()
          && running.stream().noneMatch(ingester -> ingester.log().table().equals(table))) {
        Execution execution =
            new Execution(Runnable::run, 1, Execution.DEFAULT_BATCH_SIZE, storage.pool());
        Ingester ingester = new Ingester(new Log(catalog, storage, table), execution, explain);
        running.add(ingester);
        ingester.start();
      }
    }
  }

  /** Returns once every thread has ended. */
  @Override
  public synchronized void close() {
    definitionsSeen = Long.MAX_VALUE;
    stopping.addAll(running);
    running.clear();
    stopping.forEach(Ingester::stop);
    stopping.forEach(Ingester::join);
  }
}
