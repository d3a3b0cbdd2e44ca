package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.cluster.ClusterLink;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import io.halite.job.JobQueue;
import io.halite.job.Lookout;
import io.halite.job.RefreshTimers;
import io.halite.planner.Planner;
import io.halite.storage.Storage;
import io.halite.storage.ingest.Ingestion;
import java.nio.file.Path;
import java.util.concurrent.Executor;

/** All that the sessions on one folder share. */
final class Database {

  private final OpenDatabases.Key key;
  private final Catalog catalog;
  private final Storage storage;
  private final Planner planner;
  private final PlanCache plans;
  private final PrivilegeCache privileges;
  private final int cores = Runtime.getRuntime().availableProcessors();
  private final Workers workers = new Workers(cores);
  private final ClusterLink cluster = new ClusterLink();
  private final History history;
  private final JobQueue jobs;
  private final RefreshTimers timers;
  private final Ingestion ingestion;
  private final Lookout lookout;
  private final AutoAdvisor advisor = new AutoAdvisor(this, workers.clock());

  private Database(OpenDatabases.Key key, Catalog catalog) {
    this.key = key;
    this.catalog = catalog;
    MemoryPool pool = new MemoryPool(MemoryPool.defaultLimit(), catalog.spillFolder());
    storage =
        new Storage(
            key.folder(), pool, new Execution(workers, cores, Execution.DEFAULT_BATCH_SIZE, pool));
    planner = new Planner(storage);
    plans = new PlanCache(storage.pool());
    privileges = new PrivilegeCache(planner.models());
    history = new History(catalog, workers.clock());
    ModelJobs work =
        new ModelJobs(
            catalog,
            storage,
            cluster,
            () ->
                newExecution(
                    workers.jobHelpers(), workers.threadsPerJob(), Execution.DEFAULT_BATCH_SIZE));
    jobs = new JobQueue(catalog, work, workers.jobs(), workers.clock());
    timers = new RefreshTimers(catalog, jobs, workers.clock());
    ingestion = new Ingestion(catalog, storage, Failures::explain);
    lookout = new Lookout(catalog, jobs, timers, ingestion, workers.clock());
  }

  static Database open(OpenDatabases.Key key) {
    Catalog catalog = Catalog.open(key.folder(), key.readOnly());
    try {
      Database database = new Database(key, catalog);
      database.lookout.start();
      return database;
    } catch (RuntimeException | Error failure) {
      catalog.close();
      throw failure;
    }
  }

  Execution newExecution(Executor helpers, int threads, int batchSize) {
    return new Execution(helpers, threads, batchSize, storage.pool());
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

  PrivilegeCache privileges() {
    return privileges;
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

  Ingestion ingestion() {
    return ingestion;
  }

  ClusterLink cluster() {
    return cluster;
  }

  AutoAdvisor advisor() {
    return advisor;
  }

  JobQueue jobs() {
    return jobs;
  }

  /** The threads end first, so that none is reading the memory that storage frees. */
  void close() {
    try (catalog;
        storage;
        cluster;
        workers;
        history;
        jobs;
        ingestion) {
      advisor.close();
      lookout.close();
      timers.close();
    }
  }
}
