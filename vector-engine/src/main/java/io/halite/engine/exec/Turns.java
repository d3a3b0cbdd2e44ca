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
  private static final long LONG_TURN_NANOS = 500_000;

  /** A session whose turn began longer ago has paused, or lost its core meanwhile. */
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
    if (STATEMENTS.incrementAndGet() <= CORES) {
      return;
    }
    long[] began = BEGAN.get();
    long used = now - began[0];
    if (used >= PAUSED_NANOS) {
      began[0] = now;
    } else if (used >= TURN_NANOS) {
      began[0] = giveWay();
      if (began[0] - now > TURN_NANOS) {
        queuedAt = began[0];
        queued = true;
      }
    }
  }

  public static void end() {
    STATEMENTS.decrementAndGet();
  }

  /** For long work, such as a build, to call between its steps. */
  static void pause() {
    if (!queued) {
      return;
    }
    long now = System.nanoTime();
    long[] began = BEGAN.get();
    if (now - queuedAt > QUEUE_NANOS) {
      queued = false;
    } else if (now - began[0] > LONG_TURN_NANOS) {
      began[0] = giveWay();
    }
  }

  /** Returns when the thread's next turn begins. */
  private static long giveWay() {
    Thread.yield();
    return System.nanoTime();
  }
}
