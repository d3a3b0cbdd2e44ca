package io.halite.session;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Scratch;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.result.Result;
import org.jspecify.annotations.Nullable;

/**
 * A statement from its start until its last row is read or it is closed. Closing waits for a thread
 * that is inside the engine, so that nothing is freed under it.
 */
final class Activity implements Cursor<Batch> {
  private final Execution execution;
  private final Session session;
  private @Nullable Cursor<Batch> batches;
  private @Nullable HaliteException failure;
  private boolean ended;

  Activity(Execution execution, Session session) {
    this.execution = execution;
    this.session = session;
  }

  synchronized Result start(Request request) {
    try {
      execution.checkCancelled();
      Result result = Dispatcher.run(request);
      if (!result.hasRows()) {
        close();
        return result;
      }
      batches = result.batches();
      return result.through(this);
    } catch (RuntimeException | Error thrown) {
      throw fail(thrown);
    }
  }

  @Override
  public synchronized @Nullable Batch next() {
    // A result that was cut short must never look as if it had simply ended.
    if (failure != null) {
      throw failure;
    }
    try {
      Batch batch = batches == null ? null : batches.next();
      if (batch == null) {
        close();
      }
      return batch;
    } catch (RuntimeException | Error thrown) {
      throw fail(thrown);
    }
  }

  private HaliteException fail(Throwable thrown) {
    HaliteException explained = Failures.explain(thrown);
    failure = explained;
    close();
    return explained;
  }

  /** Stops it from any thread. */
  void abort(String reason) {
    execution.cancel(reason);
    synchronized (this) {
      if (!ended) {
        failure = ErrorCode.CONNECTION_CLOSED.error(reason);
        close();
      }
    }
  }

  @Override
  public synchronized void close() {
    if (!ended) {
      ended = true;
      try (Scratch unusedScratch = execution.scratch();
          Cursor<Batch> unused = batches) {
        batches = null;
      } finally {
        session.end(this);
      }
      execution.pool().reviewCacheUse();
    }
  }
}
