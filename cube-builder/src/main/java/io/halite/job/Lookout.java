package io.halite.job;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.error.HaliteException;
import io.halite.storage.ingest.Ingestion;
import java.util.concurrent.TimeUnit;

/**
 * Follows what other processes do to the folder, whether or not this one runs statements: it finds
 * their refresh timers, their streams and the jobs that they leave, and lets go of the versions
 * that they replace.
 */
public final class Lookout implements AutoCloseable {
  private static final long LOOK_MILLIS = 500;

  /** Clean-up reads whole versions, and finds nothing to do while a long query holds an old one. */
  private static final int LOOKS_PER_CLEAN_UP = 20;

  private final Catalog catalog;
  private final JobQueue jobs;
  private final RefreshTimers timers;
  private final Ingestion ingestion;
  private final Chore looks;
  private long versionSeen = -1;
  private int looksSinceChange;

  public Lookout(
      Catalog catalog,
      JobQueue jobs,
      RefreshTimers timers,
      Ingestion ingestion,
      Chore.Clock clock) {
    this.catalog = catalog;
    this.jobs = jobs;
    this.timers = timers;
    this.ingestion = ingestion;
    looks = new Chore(clock, TimeUnit.MILLISECONDS.toNanos(LOOK_MILLIS), this::look);
  }

  /** Takes a first look now. */
  public void start() {
    try {
      takeUpWork();
    } catch (HaliteException postponed) {
      // Opening has no need of the queue.
    }
    looks.request();
  }

  private CatalogVersion takeUpWork() {
    CatalogVersion version = catalog.current();
    timers.notice(version);
    ingestion.notice(version);
    jobs.resume();
    return version;
  }

  private boolean look() {
    long version = takeUpWork().number();
    looksSinceChange = version == versionSeen ? looksSinceChange + 1 : 0;
    versionSeen = version;
    // By the second look, the other idle processes have let go too.
    if (looksSinceChange % LOOKS_PER_CLEAN_UP == 1) {
      catalog.collectOldVersions();
    }
    return true;
  }

  @Override
  public void close() {
    looks.close();
  }
}
