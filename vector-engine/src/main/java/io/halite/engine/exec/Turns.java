package io.halite.engine.exec;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Shares the cores, which all of a JVM's databases have in common. Left to the operating system, a
 * busy thread keeps a core for milliseconds, so among many a short query waits for tens of them.
 * Instead, while short queries queue for the cores, each thread gives its own up after a short
 * turn.
 */
@SuppressWarnings("ThreadPriorityCheck") // Only latency depends on it.
public final class Turns {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long TURN_NANOS = 250_000;

  /** Longer, so that a short query is seldom stopped halfway. */
  private static final long LONG_TURN_NANOS = 1_000_000;

  /** A thread whose turn began longer ago has paused, or lost its core meanwhile. */
  private static final long PAUSED_NANOS = 2_000_000;

  /** The queue is taken to be gone once no query has met it for this long. */
  private static final long QUEUE_NANOS = 50_000_000;

  private static final AtomicInteger STATEMENTS = new AtomicInteger();
  private static final ThreadLocal<long[]> BEGAN = ThreadLocal.withInitial(() -> new long[1]);
  private static volatile boolean queued;
  private static volatile long queuedAt;

  private Turns() {}

  /** Counts a statement until its {@link #end}, and may let other threads go first. */
  public static void begin(long now) {
    if (STATEMENTS.incrementAndGet() > CORES && giveWay(now, TURN_NANOS)) {
      queuedAt = System.nanoTime();
      queued = true;
    }
  }

  public static void end() {
    STATEMENTS.decrementAndGet();
  }

  /** For long work, such as a build, to call between its steps. */
  static void pause() {
    if (queued) {
      long now = System.nanoTime();
      if (now - queuedAt > QUEUE_NANOS) {
        queued = false;
      } else {
        giveWay(now, LONG_TURN_NANOS);
      }
    }
  }

  /** Returns whether another thread took the core. */
  private static boolean giveWay(long now, long turn) {
    long[] began = BEGAN.get();
    long used = now - began[0];
    if (used < turn) {
      return false;
    }
    if (used < PAUSED_NANOS) {
      Thread.yield();
    }
    began[0] = System.nanoTime();
    return used < PAUSED_NANOS && began[0] - now > TURN_NANOS;
  }
}
