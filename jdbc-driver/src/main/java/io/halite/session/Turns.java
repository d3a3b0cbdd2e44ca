package io.halite.session;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Shares the cores among one database's sessions between their statements. Left to the operating
 * system, each thread that asks short queries without a pause keeps a core for milliseconds, so
 * with many such threads the query that is interrupted waits for tens of them.
 */
final class Turns {
  private static final long TURN_NANOS = 400_000;

  /** A session whose turn began longer ago has paused, or run a long statement. */
  private static final long PAUSED_NANOS = 5 * TURN_NANOS;

  private final int cores;
  private final AtomicInteger statements = new AtomicInteger();

  Turns(int cores) {
    this.cores = cores;
  }

  /** Counts a statement, and may let other threads go first. Returns when its turn began. */
  @SuppressWarnings("ThreadPriorityCheck") // Only latency depends on it.
  long begin(long turnBegan, long now) {
    boolean crowded = statements.incrementAndGet() > cores;
    long used = now - turnBegan;
    if (used < TURN_NANOS) {
      return turnBegan;
    }
    if (crowded && used < PAUSED_NANOS) {
      Thread.yield();
      return System.nanoTime();
    }
    return now;
  }

  void end() {
    statements.decrementAndGet();
  }
}
