package io.halite.job;

import io.halite.error.HaliteException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** A short task that repeats in the background for as long as it has something to do. */
public final class Chore implements AutoCloseable {
  /** Runs a task once, after a delay. */
  public interface Clock {
    void after(long nanos, Runnable task);
  }

  private final Clock clock;
  private final long periodNanos;
  private final BooleanSupplier task;
  private final AtomicBoolean due = new AtomicBoolean();
  private boolean closed;

  /**
   * @param task returns whether to run again, as it also does if it fails
   */
  public Chore(Clock clock, long periodNanos, BooleanSupplier task) {
    this.clock = clock;
    this.periodNanos = periodNanos;
    this.task = task;
  }

  /** Makes it run within a period. If it is due already, this costs one read. */
  public void request() {
    if (!due.get() && due.compareAndSet(false, true)) {
      clock.after(periodNanos, this::run);
    }
  }

  private synchronized void run() {
    if (closed) {
      return;
    }
    due.set(false);
    boolean again = true;
    try {
      again = task.getAsBoolean();
    } catch (HaliteException postponed) {
      // The disk may have room, or the folder be back, by the next time.
    } finally {
      if (again) {
        request();
      }
    }
  }

  /** Waits for a run that has begun, and lets no other begin. */
  @Override
  public synchronized void close() {
    closed = true;
    due.set(true);
  }
}
