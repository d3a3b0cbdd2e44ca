package io.halite.job;

import io.halite.build.BuildProgress;
import io.halite.build.BuildResult;
import io.halite.catalog.Claim;
import io.halite.catalog.Job;
import io.halite.catalog.JobStore;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.table.TableName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A job that this process owns, from when it joins the queue until its claim is given up. */
final class ActiveJob {
  private static final long SAVE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final JobStore store;
  private final Claim claim;
  private final Execution execution;
  private final boolean background;

  /** Reports change this without the monitor, so that a build never waits for a save. */
  private final AtomicReference<Job> job;

  private volatile boolean suspending;
  private Job saved;
  private long savedNanos = System.nanoTime();
  private boolean released;

  ActiveJob(JobStore store, JobStore.Owned owned, Execution execution, boolean background) {
    this.store = store;
    this.claim = owned.claim();
    this.execution = execution;
    this.background = background;
    job = new AtomicReference<>(owned.job());
    saved = owned.job();
  }

  static long now() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  static HaliteException cancellation(long id) {
    return ErrorCode.CANCELLED.error(cancelled(id));
  }

  private static String cancelled(long id) {
    return "job " + id + " was cancelled";
  }

  @SuppressWarnings("NullAway") // It is never set to null.
  Job job() {
    return job.get();
  }

  Execution execution() {
    return execution;
  }

  boolean isBackground() {
    return background;
  }

  BuildResult run(JobWork work, BuildProgress listener) {
    execution.checkCancelled();
    Set<TableName> tables = work.tablesOf(job().order());
    synchronized (this) {
      save(job().started(now(), tables));
    }
    Job before = job();
    BuildResult result =
        execution.scoped(scope -> work.perform(before, scope, new Steps(listener)));
    job.updateAndGet(
        known ->
            known.withProgress(
                known.steps(), before.rows() + result.rows(), before.bytes() + result.bytes()));
    return result;
  }

  /** Keeps the job's steps, in the order that they began. */
  private final class Steps implements BuildProgress {
    private final Map<String, Job.Step> steps = new LinkedHashMap<>();
    private final BuildProgress listener;

    Steps(BuildProgress listener) {
      this.listener = listener;
    }

    @Override
    public void report(String stage, long done, long total) {
      update(new Job.Step(stage, done, total, 0, 0), /* written= */ false);
      listener.report(stage, done, total);
    }

    @Override
    public synchronized void finished(String stage, long rows, long bytes) {
      Job.Step known = steps.get(stage);
      long total = known == null ? 0 : known.total();
      update(
          new Job.Step(stage, total, total, rows, bytes),
          stage.equals(LAYERS) || stage.equals(MERGE));
    }

    private synchronized void update(Job.Step step, boolean written) {
      steps.put(step.name(), step);
      job.updateAndGet(
          known ->
              known.withProgress(
                  List.copyOf(steps.values()),
                  known.rows() + (written ? step.rows() : 0),
                  known.bytes() + (written ? step.bytes() : 0)));
    }
  }

  /** Notices a cancellation from any process, and shows them its progress. Returns if wanted. */
  synchronized boolean keepInTouch() {
    if (released) {
      return true;
    }
    if (!store.isWanted(saved.id())) {
      execution.cancel(cancelled(saved.id()));
      return false;
    }
    Job current = job();
    if (!current.equals(saved) && System.nanoTime() - savedNanos >= SAVE_NANOS) {
      try {
        write(current);
      } catch (HaliteException unsaved) {
        // Others see older progress; if the disk is at fault, the job itself will say so.
      }
    }
    return true;
  }

  /** Stops it in such a way that it stays in the queue, for whoever has the folder open next. */
  void suspend() {
    suspending = true;
    execution.cancel("the database is closing");
  }

  /** Records the outcome and gives the job up. That never fails, since the work may be done. */
  synchronized void end(@Nullable HaliteException failure) {
    if (released) {
      return;
    }
    released = true;
    boolean suspended = suspending && failure != null && failure.code() == ErrorCode.CANCELLED;
    try (claim) {
      try {
        save(suspended ? job().queued(job().crashes()) : job().ended(now(), failure));
      } finally {
        if (!suspended) {
          store.withdraw(saved.id());
        }
      }
    } catch (HaliteException unrecorded) {
      // With no ticket it shows as failed. With one it is taken up again, and little is left to do.
    }
  }

  private void save(Job next) {
    job.set(next);
    write(next);
  }

  private void write(Job record) {
    savedNanos = System.nanoTime();
    store.save(record);
    saved = record;
  }
}
