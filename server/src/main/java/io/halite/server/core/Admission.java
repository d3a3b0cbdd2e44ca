package io.halite.server.core;

import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** The statements that are under way, and whose turn it is. */
final class Admission {
  static final Duration TICK = Duration.ofMillis(100);
  private static final Duration SHORT_WORK = Duration.ofMillis(20);

  private final ServerLimits limits;
  private final Metrics metrics;
  private final Semaphore turns;
  private final Set<ServedStatement> open = ConcurrentHashMap.newKeySet();
  private volatile boolean draining;

  Admission(ServerLimits limits, Metrics metrics) {
    this.limits = limits;
    this.metrics = metrics;
    turns = new Semaphore(limits.concurrentQueries(), true);
    metrics.gauge("halite_statements_open", "Running, waiting or being read", open::size);
    metrics.gauge("halite_statements_waiting", "Waiting for a turn", turns::getQueueLength);
  }

  Metrics metrics() {
    return metrics;
  }

  void add(ServedStatement statement) {
    open.add(statement);
    if (draining) {
      open.remove(statement);
      checkAccepting();
    }
  }

  boolean remove(ServedStatement statement) {
    return open.remove(statement);
  }

  /** A statement that has begun is never refused for want of a turn. */
  void awaitTurn(Execution execution, boolean isNew, long workedNanos) {
    long start = System.nanoTime();
    execution.checkCancelled();
    // A queue hands out free turns one wake-up after another, which takes longer than short work
    // does, so once formed it would never drain. Long work always queues, and starves nobody.
    if (workedNanos < SHORT_WORK.toNanos() && turns.tryAcquire()) {
      return;
    }
    while (!Uninterruptibles.tryAcquireUninterruptibly(turns, TICK.multipliedBy(5))) {
      execution.checkCancelled();
      if (isNew && System.nanoTime() - start > limits.queueTime().toNanos()) {
        throw ErrorCode.SERVER_BUSY.error(
            "The server is at its limit of "
                + limits.concurrentQueries()
                + " concurrent statements; try again later");
      }
    }
  }

  void endTurn() {
    turns.release();
  }

  void watch() {
    open.forEach(statement -> statement.watch(limits.queryTime()));
  }

  boolean isDraining() {
    return draining;
  }

  void checkAccepting() {
    if (draining) {
      throw ErrorCode.SHUTTING_DOWN.error("The server is shutting down");
    }
  }

  void drain() {
    draining = true;
    awaitNone(limits.drainTime());
    open.forEach(statement -> statement.cancel("The server is shutting down"));
    // Long enough for their clients to be told why.
    awaitNone(TICK.multipliedBy(10));
  }

  private void awaitNone(Duration most) {
    long start = System.nanoTime();
    while (!open.isEmpty() && System.nanoTime() - start < most.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(TICK.dividedBy(10));
    }
  }
}
