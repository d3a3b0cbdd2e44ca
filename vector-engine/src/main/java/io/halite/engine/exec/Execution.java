package io.halite.engine.exec;

import io.halite.error.ErrorCode;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** One run of a statement: the threads that it may use, its counters, and whether to stop. */
public final class Execution {
  public static final int DEFAULT_BATCH_SIZE = 4096;

  /** What scans count. */
  public enum Counter {
    ROWS_SCANNED,
    FILES_READ,
    FILES_SKIPPED,
    ROW_GROUPS_READ,
    ROW_GROUPS_SKIPPED
  }

  private static final int COUNTERS = Counter.values().length;

  private final Executor workers;
  private final int threads;
  private final int batchSize;
  private final AtomicLongArray counters = new AtomicLongArray(COUNTERS);
  private volatile @Nullable String cancellation;

  /** {@code threads} includes the calling thread, which works too, so a busy pool delays no one. */
  public Execution(Executor workers, int threads, int batchSize) {
    this.workers = workers;
    this.threads = threads;
    this.batchSize = batchSize;
  }

  public static Execution singleThreaded() {
    return new Execution(Runnable::run, 1, DEFAULT_BATCH_SIZE);
  }

  public Executor workers() {
    return workers;
  }

  public int threads() {
    return threads;
  }

  public int batchSize() {
    return batchSize;
  }

  public void count(Counter counter, long amount) {
    counters.addAndGet(counter.ordinal(), amount);
  }

  public long counted(Counter counter) {
    return counters.get(counter.ordinal());
  }

  /** Makes every thread of the run fail with this message at its next batch. */
  public void cancel(String reason) {
    cancellation = reason;
  }

  public void checkCancelled() {
    String reason = cancellation;
    if (reason != null) {
      throw ErrorCode.CANCELLED.error(reason);
    }
  }
}
