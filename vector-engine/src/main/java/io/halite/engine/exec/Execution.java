package io.halite.engine.exec;

import io.halite.engine.memory.MemoryPool;
import io.halite.engine.memory.Reservation;
import io.halite.engine.memory.Scratch;
import io.halite.error.ErrorCode;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement: the threads and memory that it may use, its counters, and whether to
 * stop.
 */
public final class Execution {
  public static final int DEFAULT_BATCH_SIZE = 4096;

  /** What scans and spills count. */
  public enum Counter {
    ROWS_SCANNED,
    FILES_READ,
    FILES_SKIPPED,
    ROW_GROUPS_READ,
    ROW_GROUPS_SKIPPED,
    // Which test of a source table skipped what. The totals above include these.
    FILES_SKIPPED_BY_PATH,
    FILES_SKIPPED_BY_INDEX,
    ROW_GROUPS_SKIPPED_BY_INDEX,
    ROW_GROUPS_SKIPPED_BY_BOUNDS,
    ROW_GROUPS_SKIPPED_BY_BLOOM,
    ROW_GROUPS_SKIPPED_BY_PAGES,
    ROW_GROUPS_SKIPPED_BY_DICTIONARY,
    /** In row groups that were read. */
    ROWS_SKIPPED_BY_PAGES,
    /** Files that a Bloom index was asked about, and had no filter for. */
    FILES_NOT_INDEXED,
    /** Of Parquet pages, as stored. */
    BYTES_READ,
    BYTES_SPILLED
  }

  private static final int COUNTERS = Counter.values().length;

  private final Executor workers;
  private final int threads;
  private final int batchSize;
  private final AtomicLongArray counters;
  private final AtomicReference<@Nullable String> cancellation;
  private final AtomicLong readAhead;
  private final Scratch scratch;
  private final Admission admission;

  /** {@code threads} includes the calling thread, which works too, so a busy pool delays no one. */
  public Execution(Executor workers, int threads, int batchSize, MemoryPool pool) {
    this(workers, threads, batchSize, pool, new Admission());
  }

  private Execution(
      Executor workers, int threads, int batchSize, MemoryPool pool, Admission admission) {
    this.workers = workers;
    this.threads = Math.min(threads, pool.threadLimit());
    this.batchSize = batchSize;
    counters = new AtomicLongArray(COUNTERS);
    cancellation = new AtomicReference<>();
    readAhead = new AtomicLong(Long.MAX_VALUE);
    scratch = new Scratch(pool);
    this.admission = admission;
  }

  /** With a pool of its own, of the default size, that spills to the temporary directory. */
  public Execution(Executor workers, int threads, int batchSize) {
    this(workers, threads, batchSize, new MemoryPool(MemoryPool.defaultLimit(), null));
  }

  private Execution(Execution whole, Executor workers, int threads, Scratch scratch) {
    this(whole, workers, threads, whole.batchSize, scratch);
  }

  private Execution(
      Execution whole, Executor workers, int threads, int batchSize, Scratch scratch) {
    this.workers = workers;
    this.threads = threads;
    this.scratch = scratch;
    this.batchSize = batchSize;
    counters = whole.counters;
    cancellation = whole.cancellation;
    readAhead = whole.readAhead;
    admission = whole.admission;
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

  public MemoryPool pool() {
    return scratch.pool();
  }

  public Scratch scratch() {
    return scratch;
  }

  public Reservation newReservation() {
    return scratch.newReservation();
  }

  /** Runs part of the statement, and then frees all that it has reserved or spilled. */
  public <T> T scoped(Function<Execution, T> work) {
    Execution part = newScope();
    try (Scratch unused = part.scratch) {
      return work.apply(part);
    }
  }

  /** The same run on other threads. They may be more than its memory feeds, if they only wait. */
  public Execution withWorkers(Executor others, int count) {
    return new Execution(this, others, count, scratch);
  }

  /** The same run in batches of another size. */
  public Execution withBatchSize(int rows) {
    return new Execution(this, workers, threads, rows, scratch);
  }

  /** The same run on at most this many threads in all, however its parallel calls nest. */
  public Execution withThreads(int most) {
    if (most >= threads) {
      return this;
    }
    Semaphore places = new Semaphore(most - 1);
    Executor fewer =
        helper ->
            workers.execute(
                () -> {
                  if (places.tryAcquire()) {
                    try {
                      helper.run();
                    } finally {
                      places.release();
                    }
                  }
                });
    return new Execution(this, fewer, most, scratch);
  }

  /** The same run with a scratch of its own, which the caller closes. */
  public Execution newScope() {
    return new Execution(this, workers, threads, new Scratch(pool()));
  }

  /** For work that may be given up: one thread, with counters and a cancellation of its own. */
  public Execution newPart() {
    return new Execution(Runnable::run, 1, batchSize, pool(), admission);
  }

  public Admission admission() {
    return admission;
  }

  public int batchSize() {
    return batchSize;
  }

  /** No batch is begun ahead of a reader while this many rows are waiting for it. */
  public void limitReadAhead(long rows) {
    readAhead.set(rows);
  }

  public long readAhead() {
    return readAhead.get();
  }

  public void count(Counter counter, long amount) {
    counters.addAndGet(counter.ordinal(), amount);
  }

  public long counted(Counter counter) {
    return counters.get(counter.ordinal());
  }

  /** By the counters' ordinals. */
  public long[] counts() {
    long[] counts = new long[COUNTERS];
    Arrays.setAll(counts, counters::get);
    return counts;
  }

  public void addCounts(long[] counts) {
    for (int i = 0; i < COUNTERS; i++) {
      counters.addAndGet(i, counts[i]);
    }
  }

  /** Forgets what was counted since. No other thread may be counting. */
  public void restoreCounts(long[] counts) {
    for (int i = 0; i < COUNTERS; i++) {
      counters.set(i, counts[i]);
    }
  }

  /** Makes every thread of the run fail with this message at its next batch. */
  public void cancel(String reason) {
    cancellation.set(reason);
  }

  public void checkCancelled() {
    Turns.pause();
    String reason = cancellation.get();
    if (reason != null) {
      throw ErrorCode.CANCELLED.error(reason);
    }
  }
}
