package io.halite.engine.sort;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import org.jspecify.annotations.Nullable;

/** Shares a pass over many rows among threads, a consecutive slice for each. */
record Slices(@Nullable Execution execution) {
  static final Slices ONE = new Slices(null);

  /** Fewer rows than this are passed over sooner than another thread wakes. */
  private static final int BATCHES_PER_SLICE = 16;

  /** Works on the rows {@code from} up to {@code to}. */
  interface Pass {
    void over(int slice, int from, int to);
  }

  int count(int rows) {
    return execution == null
        ? 1
        : Math.max(
            1, Math.min(execution.threads(), rows / BATCHES_PER_SLICE / execution.batchSize()));
  }

  void run(int rows, Pass pass) {
    int count = count(rows);
    if (execution == null || count == 1) {
      pass.over(0, 0, rows);
    } else {
      Parallel.run(
          execution,
          count,
          i -> pass.over(i, (int) ((long) rows * i / count), (int) (rows * (i + 1L) / count)));
    }
  }
}
