package io.halite.job;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.halite.build.BuildProgress;
import io.halite.build.BuildResult;
import io.halite.catalog.Catalog;
import io.halite.catalog.Claim;
import io.halite.catalog.Job;
import io.halite.catalog.JobStore;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.table.Names;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/** One process's part in a database's queue of jobs. It uses no thread while the queue is empty. */
public final class JobQueue implements AutoCloseable {
  /** How many jobs one process runs at once. */
  public static final int MOST_RUNNING = 2;

  /**
   * A job that keeps killing its process must not take down every process that opens the folder.
   */
  private static final int MOST_CRASHES = 3;

  private static final long LOOK_MILLIS = 100;
  private static final long POLL_NANOS = MILLISECONDS.toNanos(5);

  /** A job that has succeeded, and what it did. */
  public record Finished(Job job, BuildResult result) {}

  private final Catalog catalog;
  private final JobStore store;
  private final JobWork work;
  private final JobPool pool;
  private final Chore watch;

  /**
   * @param threads runs background jobs, {@link #MOST_RUNNING} at a time
   */
  public JobQueue(Catalog catalog, JobWork work, Executor threads, Chore.Clock clock) {
    this.catalog = catalog;
    this.work = work;
    store = catalog.jobs();
    pool = new JobPool(store, work, threads);
    watch = new Chore(clock, MILLISECONDS.toNanos(LOOK_MILLIS), this::look);
  }

  /** Runs a job on this thread once it is its turn. Cancelling the execution cancels it. */
  public Finished run(Job.Order order, Execution execution, BuildProgress listener) {
    catalog.checkWritable();
    return runHere(store.submit(order, ActiveJob.now()), execution, listener);
  }

  /** Returns once the job is on the disk. */
  public Job submit(Job.Order order) {
    catalog.checkWritable();
    return start(store.submit(order, ActiveJob.now()));
  }

  /** Runs a failed or cancelled job again, here or else in the background. */
  public Job retry(long id, boolean background, Execution execution, BuildProgress listener) {
    catalog.checkWritable();
    while (true) {
      Job job = require(id);
      if (job.state() != Job.State.FAILED && job.state() != Job.State.CANCELLED) {
        throw ErrorCode.WRONG_STATE.error(
            "job "
                + id
                + " is in the state "
                + Names.fold(job.state().name())
                + "; only a failed or cancelled job can be retried");
      }
      Claim claim = store.tryClaim(id);
      if (claim != null) {
        JobStore.Owned owned = store.enqueue(job.queued(0), claim);
        return background ? start(owned) : runHere(owned, execution, listener).job();
      }
      pause(execution);
    }
  }

  /** Stops a job in any process, and returns once it has ended, which may be in success. */
  public Job cancel(long id, Execution execution) {
    catalog.checkWritable();
    if (require(id).state().hasEnded()) {
      return require(id);
    }
    store.withdraw(id);
    while (true) {
      pool.look();
      try (Claim claim = store.tryClaim(id)) {
        Job job = store.read(id).orElseThrow(() -> unknown(id));
        if (job.state().hasEnded()) {
          return job;
        } else if (claim != null) {
          Job cancelled = job.ended(ActiveJob.now(), ActiveJob.cancellation(id));
          store.save(cancelled);
          return cancelled;
        }
      }
      pause(execution);
    }
  }

  /** The jobs of all processes, in order of id. */
  public List<Job> list() {
    List<ActiveJob> own = pool.jobs();
    SortedMap<Long, Job> jobs = new TreeMap<>();
    store.list().forEach(job -> jobs.put(job.id(), job));
    for (ActiveJob active : own) {
      // Only progress is ahead of the record. An end shows once the job can be retried.
      Job job = active.job();
      jobs.computeIfPresent(
          job.id(),
          (id, recorded) ->
              job.state() == recorded.state() && job.attempts() == recorded.attempts()
                  ? job
                  : recorded);
    }
    return List.copyOf(jobs.values());
  }

  /** Whether some process has yet to finish a job on the model. */
  public boolean isBusy(String modelId) {
    return store.wanted().stream()
        .flatMap(id -> store.read(id).stream())
        .anyMatch(job -> job.order().modelId().equals(modelId));
  }

  /** Whether the model's latest job was for a cluster, and this process has one too. */
  boolean staysOnCluster(String modelId) {
    return list().stream()
        .map(Job::order)
        .filter(order -> order.modelId().equals(modelId))
        .reduce((earlier, later) -> later)
        .filter(order -> order.onCluster() && work.canPerform(order))
        .isPresent();
  }

  /** Watches the folder's unfinished jobs, if it has any, to take over those with no process. */
  public void resume() {
    if (!catalog.isReadOnly() && !store.wanted().isEmpty()) {
      watch.request();
    }
  }

  /** Background jobs stop at their next batch, and stay queued. */
  @Override
  public void close() {
    watch.close();
    pool.close();
  }

  private Finished runHere(JobStore.Owned owned, Execution execution, BuildProgress listener) {
    ActiveJob job = add(owned, execution, /* background= */ false);
    BuildResult result = pool.runHere(job, listener);
    return new Finished(job.job(), result);
  }

  private Job start(JobStore.Owned owned) {
    add(owned, work.newBackgroundExecution(), /* background= */ true);
    return owned.job();
  }

  private ActiveJob add(JobStore.Owned owned, Execution execution, boolean background) {
    ActiveJob job = new ActiveJob(store, owned, execution, background);
    pool.add(job);
    watch.request();
    return job;
  }

  /** Returns whether there is anything left to watch. */
  private boolean look() {
    pool.look();
    boolean unfinished = !pool.jobs().isEmpty();
    for (long id : store.wanted()) {
      unfinished = true;
      Claim claim = store.tryClaim(id);
      if (claim != null && !adopt(id, claim)) {
        claim.close();
      }
    }
    return unfinished;
  }

  /** Returns whether the claim has passed to the pool. */
  private boolean adopt(long id, Claim claim) {
    try {
      Job job = store.read(id).filter(found -> !found.state().hasEnded()).orElse(null);
      if (job != null && store.isWanted(id)) {
        if (!work.canPerform(job.order())) {
          return false;
        }
        int crashes = job.crashes() + (job.state() == Job.State.RUNNING ? 1 : 0);
        if (crashes < MOST_CRASHES) {
          store.save(job.queued(crashes));
          start(new JobStore.Owned(job.queued(crashes), claim));
          return true;
        }
        store.save(
            job.ended(
                ActiveJob.now(),
                ErrorCode.WRONG_STATE.error(
                    crashes
                        + " processes died while running it; RETRY JOB "
                        + id
                        + " tries again")));
      }
      store.withdraw(id);
    } catch (HaliteException postponed) {
      // Its ticket is still there for the next look.
    }
    return false;
  }

  /** As it stands now. */
  public Job require(long id) {
    return store.find(id).orElseThrow(() -> unknown(id));
  }

  private static HaliteException unknown(long id) {
    return ErrorCode.UNDEFINED_OBJECT.error("job " + id + " does not exist; sys.jobs lists them");
  }

  private static void pause(Execution execution) {
    execution.checkCancelled();
    if (Thread.currentThread().isInterrupted()) {
      throw ErrorCode.CANCELLED.error("the thread was interrupted");
    }
    LockSupport.parkNanos(POLL_NANOS);
  }
}
