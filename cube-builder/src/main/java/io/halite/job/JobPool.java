package io.halite.job;

import io.halite.build.BuildProgress;
import io.halite.build.BuildResult;
import io.halite.catalog.Claim;
import io.halite.catalog.JobStore;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Starts this process's jobs in the order they came, a few at a time. A job also waits for any
 * other on its model, in whichever process. One that a statement waits for runs on that statement's
 * thread.
 */
final class JobPool {
  private static final long WAIT_MILLIS = 20;

  private final JobStore store;
  private final JobWork work;
  private final Executor threads;
  private final List<ActiveJob> jobs = new ArrayList<>();

  /** Each holds the claim on its model. */
  private final Map<ActiveJob, Claim> running = new HashMap<>();

  private boolean closed;

  JobPool(JobStore store, JobWork work, Executor threads) {
    this.store = store;
    this.work = work;
    this.threads = threads;
  }

  synchronized List<ActiveJob> jobs() {
    return List.copyOf(jobs);
  }

  synchronized void add(ActiveJob job) {
    jobs.add(job);
    if (closed) {
      suspend(job);
    }
    admit();
  }

  /** Waits for the turn of a job that was added, and runs it. */
  BuildResult runHere(ActiveJob job, BuildProgress listener) {
    HaliteException failure = null;
    try {
      awaitTurn(job);
      return job.run(work, listener);
    } catch (RuntimeException | Error thrown) {
      failure = work.explain(thrown);
      throw failure;
    } finally {
      finish(job, failure);
    }
  }

  /** Passes cancellations on, and starts what another process was holding up. */
  void look() {
    for (ActiveJob job : jobs()) {
      if (!job.keepInTouch()) {
        dropIfWaiting(job, ActiveJob.cancellation(job.job().id()));
      }
    }
    admit();
  }

  /** Returns once every job has stopped. Unfinished ones stay in the folder's queue. */
  synchronized void close() {
    closed = true;
    jobs().forEach(this::suspend);
    boolean interrupted = false;
    while (!jobs.isEmpty()) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void suspend(ActiveJob job) {
    job.suspend();
    dropIfWaiting(job, ActiveJob.cancellation(job.job().id()));
  }

  private synchronized void dropIfWaiting(ActiveJob job, HaliteException reason) {
    if (job.isBackground() && !running.containsKey(job)) {
      finish(job, reason);
    }
  }

  private synchronized void awaitTurn(ActiveJob job) {
    while (!running.containsKey(job)) {
      job.execution().checkCancelled();
      try {
        wait(WAIT_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw ErrorCode.CANCELLED.error("interrupted while waiting for other jobs", e);
      }
    }
  }

  private synchronized void admit() {
    Set<String> models = new HashSet<>();
    for (ActiveJob job : jobs) {
      String model = job.job().order().modelId();
      if (models.add(model)
          && !closed
          && running.size() < JobQueue.MOST_RUNNING
          && !running.containsKey(job)) {
        Claim claim = tryClaim(model);
        if (claim != null) {
          running.put(job, claim);
          if (job.isBackground()) {
            threads.execute(() -> runInBackground(job));
          }
        }
      }
    }
    notifyAll();
  }

  private @Nullable Claim tryClaim(String model) {
    try {
      return store.tryClaimModel(model);
    } catch (HaliteException postponed) {
      return null;
    }
  }

  private void runInBackground(ActiveJob job) {
    try {
      runHere(job, BuildProgress.NONE);
    } catch (HaliteException recorded) {
      // It is in the job's record.
    }
  }

  private void finish(ActiveJob job, @Nullable HaliteException failure) {
    try {
      job.end(failure);
    } finally {
      synchronized (this) {
        jobs.remove(job);
        Claim model = running.remove(job);
        if (model != null) {
          model.close();
        }
        admit();
      }
    }
  }
}
