package io.halite.engine.exec;

import java.util.concurrent.TimeUnit;

/**
 * One statement's turn at large work. Pages and batches in flight are not reserved, so only as many
 * statements as the heap can feed do such work at once. Its threads and nested plans share a turn.
 */
public final class Admission {
  private static final long MILLIS_BETWEEN_CHECKS = 50;

  private int users;

  public synchronized void enter(Execution execution) {
    // As elsewhere, an interrupt is kept for later: cancel to stop.
    boolean interrupted = false;
    try {
      for (boolean admitted = users > 0; !admitted; ) {
        execution.checkCancelled();
        try {
          admitted =
              execution.pool().turns().tryAcquire(MILLIS_BETWEEN_CHECKS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      users++;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public synchronized void leave(Execution execution) {
    if (--users == 0) {
      execution.pool().turns().release();
    }
  }
}
