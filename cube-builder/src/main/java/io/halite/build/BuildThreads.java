package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;

/** Chooses how many threads a build is worth and the memory pool can feed, and their batches. */
final class BuildThreads {
  /** A thread has a table for each of the widest indexes, and later a sort and a row group. */
  private static final long MEMORY_PER_THREAD = 64L << 20;

  /** With less to read than this, another thread's tables cost more to merge than they save. */
  private static final long INPUT_PER_THREAD = 1L << 20;

  /**
   * A long build makes so many calls for each batch that the JIT compiler would spend seconds on
   * code that has no loop. Rows of several segments in one batch also leave each too few.
   */
  private static final int LARGE_BATCH = 4 * Execution.DEFAULT_BATCH_SIZE;

  private static final long INPUT_FOR_LARGE_BATCHES = 16L << 20;

  private BuildThreads() {}

  /** The input is the source files and, for merges and new layouts, what is built already. */
  static Execution fit(Execution execution, long sourceBytes, Dataflow built) {
    long input =
        sourceBytes
            + built.segments().stream()
                .flatMap(segment -> segment.runs().stream())
                .flatMap(run -> run.layouts().values().stream())
                .flatMap(layout -> layout.files().stream())
                .mapToLong(DataFile::bytes)
                .sum();
    long fed = Math.max(1, execution.pool().heapLimit() / MEMORY_PER_THREAD);
    Execution fitted = execution.withThreads((int) Math.min(fed, 2 + input / INPUT_PER_THREAD));
    boolean large =
        execution.batchSize() == Execution.DEFAULT_BATCH_SIZE
            && input >= INPUT_FOR_LARGE_BATCHES
            && fed / fitted.threads() >= LARGE_BATCH / Execution.DEFAULT_BATCH_SIZE;
    return large ? fitted.withBatchSize(LARGE_BATCH) : fitted;
  }
}
