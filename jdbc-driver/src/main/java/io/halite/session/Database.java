package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import io.halite.error.HaliteException;
import io.halite.job.JobQueue;
import io.halite.job.RefreshTimers;
import io.halite.planner.Planner;
import io.halite.storage.Storage;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** All that the sessions on one folder share. */
final class Database {
  private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final OpenDatabases.Key key;
  private final Catalog catalog;
  private final Storage storage;
  private final Planner planner;
  private final PlanCache plans = new PlanCache();
  private final Workers workers = new Workers(Runtime.getRuntime().availableProcessors());
  private final History history;
  private final JobQueue jobs;
  private final RefreshTimers timers;
  private volatile long nextLookNanos = System.nanoTime();

  private Database(OpenDatabases.Key key, Catalog catalog) {
    this.key = key;
    this.catalog = catalog;
    storage =
        new Storage(key.folder(), new MemoryPool(MemoryPool.defaultLimit(), catalog.spillFolder()));
    planner = new Planner(storage);
    history = new History(catalog, workers.clock());
    ModelJobs work =
        new ModelJobs(
            catalog,
            storage,
            () ->
                newExecution(
                    workers.jobHelpers(), workers.threadsPerJob(), Execution.DEFAULT_BATCH_SIZE));
    jobs = new JobQueue(catalog, work, workers.jobs(), workers.clock());
    timers = new RefreshTimers(catalog, jobs, workers.clock());
  }

  static Database open(OpenDatabases.Key key) {
    Catalog catalog = Catalog.open(key.folder(), key.readOnly());
    try {
      CatalogVersion version = catalog.current();
      Database database = new Database(key, catalog);
      database.takeUpWork(version, System.nanoTime());
      return database;
    } catch (RuntimeException | Error failure) {
      catalog.close();
      throw failure;
    }
  }

  Execution newExecution(Executor helpers, int threads, int batchSize) {
    return new Execution(helpers, threads, batchSize, storage.pool());
  }

  /**
   * Looks for new refresh timers, and at most once a second for jobs that other processes have
   * left. Each statement calls it, which spares an idle database a thread that polls.
   */
  void takeUpWork(CatalogVersion version, long nowNanos) {
    timers.notice(version);
    if (nowNanos - nextLookNanos >= 0) {
      nextLookNanos = nowNanos + LOOK_NANOS;
      try {
        jobs.resume();
      } catch (HaliteException postponed) {
        // The statement has no need of the queue.
      }
    }
  }

  OpenDatabases.Key key() {
    return key;
  }

  Path folder() {
    return catalog.folder();
  }

  Catalog catalog() {
    return catalog;
  }

  Storage storage() {
    return storage;
  }

  Planner planner() {
    return planner;
  }

  PlanCache plans() {
    return plans;
  }

  Workers workers() {
    return workers;
  }

  History history() {
    return history;
  }

  JobQueue jobs() {
    return jobs;
  }

  /** The threads end first, so that none is reading the memory that storage frees. */
  void close() {
    try (catalog;
        storage;
        workers;
        history;
        jobs) {
      timers.close();
    }
  }
}
