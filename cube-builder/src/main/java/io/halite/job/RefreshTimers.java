package io.halite.job;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Claim;
import io.halite.catalog.Job;
import io.halite.model.DataModel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Submits a build of each model whose refresh interval has passed. One process holds the claim to
 * do so, and the others keep trying for it.
 */
public final class RefreshTimers implements AutoCloseable {
  private static final long TICK_MILLIS = 250;

  private final Catalog catalog;
  private final JobQueue jobs;
  private final Chore ticks;
  private volatile long definitionsSeen = -1;

  // Only ticks use these.
  private final Map<String, Long> lastBuilds = new HashMap<>();
  private @Nullable Claim claim;

  public RefreshTimers(Catalog catalog, JobQueue jobs, Chore.Clock clock) {
    this.catalog = catalog;
    this.jobs = jobs;
    ticks = new Chore(clock, MILLISECONDS.toNanos(TICK_MILLIS), this::tick);
  }

  /** Starts ticking if a model wants it. While no definition changes, this costs one read. */
  public void notice(CatalogVersion version) {
    if (version.definitionVersion() != definitionsSeen) {
      definitionsSeen = version.definitionVersion();
      if (!catalog.isReadOnly() && hasTimers(version)) {
        ticks.request();
      }
    }
  }

  @Override
  public void close() {
    ticks.close();
    resign();
  }

  private boolean tick() {
    CatalogVersion version = catalog.current();
    if (!hasTimers(version)) {
      resign();
      return false;
    }
    if (claim == null) {
      claim = catalog.jobs().tryClaimTimers();
    }
    if (claim != null) {
      version.models().forEach(this::refreshIfDue);
    }
    return true;
  }

  private void refreshIfDue(DataModel model) {
    Duration interval = intervalOf(model);
    if (interval == null) {
      return;
    }
    long now = ActiveJob.now();
    long last = lastBuilds.computeIfAbsent(model.id(), id -> lastRecordedBuild(id, now));
    if (now - last >= MICROSECONDS.convert(interval) && !jobs.isBusy(model.id())) {
      lastBuilds.put(model.id(), now);
      Job job =
          jobs.submit(
              new Job.Order(
                  Job.Kind.BUILD,
                  model.name(),
                  model.id(),
                  null,
                  null,
                  null,
                  false,
                  Job.Origin.TIMER,
                  jobs.staysOnCluster(model.id())));
      // A process that takes over counts from this too.
      lastBuilds.put(model.id(), job.createdAt());
    }
  }

  /** So that a restart, or another process taking over, neither skips a turn nor adds one. */
  private long lastRecordedBuild(String modelId, long otherwise) {
    return jobs.list().stream()
        .filter(
            job -> job.order().kind() == Job.Kind.BUILD && job.order().modelId().equals(modelId))
        .mapToLong(Job::createdAt)
        .max()
        .orElse(otherwise);
  }

  private void resign() {
    lastBuilds.clear();
    if (claim != null) {
      claim.close();
      claim = null;
    }
  }

  private static boolean hasTimers(CatalogVersion version) {
    return version.models().stream().anyMatch(model -> intervalOf(model) != null);
  }

  private static @Nullable Duration intervalOf(DataModel model) {
    return model.definition().policies().refreshInterval();
  }
}
