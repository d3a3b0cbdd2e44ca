package io.halite.storage.ingest;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.catalog.Claim;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.KeptRows;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;

/**
 * Follows one stream for as long as its table's definition lasts. Of all processes, the one with
 * the claim does the work. It gives the claim up after a failure, since another may fare better.
 */
final class Ingester {
  private static final long CLAIM_MILLIS = 100;
  private static final long FIRST_RETRY_MILLIS = 1000;
  private static final long LAST_RETRY_MILLIS = 10_000;
  private static final long UPKEEP_MILLIS = 1000;

  /** Clean-up holds up commits, so it gets at most one part in this many of the time. */
  private static final int REST_PER_CLEAN_UP = 20;

  private final Log log;
  private final Execution execution;
  private final Function<Throwable, HaliteException> explain;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final Thread reader;
  private final Thread compactor;
  private volatile boolean upkeepDue;
  private long retryMillis = FIRST_RETRY_MILLIS;

  Ingester(Log log, Execution execution, Function<Throwable, HaliteException> explain) {
    this.log = log;
    this.execution = execution;
    this.explain = explain;
    reader = thread("halite-ingest-" + log.table().name(), this::ingest);
    compactor = thread("halite-compact-" + log.table().name(), this::keepUp);
  }

  Log log() {
    return log;
  }

  void start() {
    reader.start();
    compactor.start();
  }

  /** What it has read and not committed is read again by the next. */
  void stop() {
    stopped.countDown();
    execution.cancel("ingestion has stopped");
  }

  boolean hasEnded() {
    return !reader.isAlive() && !compactor.isAlive();
  }

  void join() {
    Uninterruptibles.joinUninterruptibly(reader);
    Uninterruptibles.joinUninterruptibly(compactor);
  }

  private static Thread thread(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  private void ingest() {
    while (rests(CLAIM_MILLIS) && hasConnector()) {
      try {
        if (!attempt()) {
          awaitRetry();
        }
      } catch (HaliteException postponed) {
        // The disk may have room, or the folder be back, by the next time.
        rests(FIRST_RETRY_MILLIS);
      }
    }
    stop();
  }

  /** A program without it only queries the log, and leaves the claim to one that can fill it. */
  private boolean hasConnector() {
    try {
      log.connector();
      return true;
    } catch (HaliteException absent) {
      return false;
    }
  }

  /** Returns whether to try again at once. */
  private boolean attempt() {
    try (Claim claim = log.tryClaim()) {
      if (claim != null && log.catalog().current().has(log.table())) {
        upkeepDue = true;
        if (log.rows().hasLoss()) {
          // Only REFRESH TABLE goes on. A broker that went down must not take the loss's place.
          return false;
        }
        try {
          execution.scoped(this::follow);
        } catch (RuntimeException | LinkageError | VirtualMachineError thrown) {
          HaliteException failure = explain.apply(thrown);
          if (stopped.getCount() > 0 && failure.code() != ErrorCode.CONCURRENT_CHANGE) {
            log.record(failure);
            return false;
          }
        }
      }
      return true;
    }
  }

  /** It ends only by failing, as it does when it is stopped. */
  private Void follow(Execution scope) {
    KeptRows rows = log.rows();
    try (EventStream stream = log.open(scope);
        LogAppender appender = new LogAppender(log, rows, stream, scope)) {
      stream.seek(rows.position());
      while (true) {
        appender.appendBatch(() -> false);
        upkeepDue = true;
        retryMillis = FIRST_RETRY_MILLIS;
      }
    }
  }

  /** A REFRESH TABLE that puts the failure right ends the wait. */
  private void awaitRetry() {
    long waited = 0;
    while (waited < retryMillis && log.rows().failure() != null && rests(CLAIM_MILLIS)) {
      waited += CLAIM_MILLIS;
    }
    retryMillis = Math.min(LAST_RETRY_MILLIS, 2 * retryMillis);
  }

  /** On a thread of its own, so that no event waits for a large file to be written. */
  private void keepUp() {
    long rest = UPKEEP_MILLIS;
    while (rests(rest)) {
      if (upkeepDue) {
        upkeepDue = false;
        try {
          log.compact(execution);
          long start = System.nanoTime();
          log.catalog().collectOldVersions();
          long millis = (System.nanoTime() - start) / 1_000_000;
          rest = Math.max(UPKEEP_MILLIS, REST_PER_CLEAN_UP * millis);
        } catch (RuntimeException | OutOfMemoryError postponed) {
          // Small files only cost time, and the next turn tries again.
          rest = LAST_RETRY_MILLIS;
        }
      }
    }
  }

  /** Returns whether to go on. */
  private boolean rests(long millis) {
    return !Uninterruptibles.awaitUninterruptibly(stopped, millis, MILLISECONDS);
  }
}
