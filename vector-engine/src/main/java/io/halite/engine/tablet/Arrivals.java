package io.halite.engine.tablet;

import io.halite.engine.exec.Execution;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Results and failures that other threads hand to a statement's own. */
public final class Arrivals<T> {
  private static final long MILLIS_BETWEEN_CHECKS = 20;

  private final BlockingQueue<Supplier<T>> queue = new LinkedBlockingQueue<>();

  public void add(T result) {
    queue.add(() -> result);
  }

  public void fail(RuntimeException failure) {
    queue.add(
        () -> {
          throw failure;
        });
  }

  /** Waits for the next, unless the statement is cancelled. An interrupt is kept for later. */
  public T take(Execution execution) {
    boolean interrupted = false;
    try {
      while (true) {
        execution.checkCancelled();
        try {
          Supplier<T> next = queue.poll(MILLIS_BETWEEN_CHECKS, TimeUnit.MILLISECONDS);
          if (next != null) {
            return next.get();
          }
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
