package io.halite.jdbc;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.session.Backend;
import io.halite.session.result.Result;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a statement's text or batch, and cancels it or times it out. */
final class StatementRunner {
  private record Request(String sql, List<@Nullable Literal> parameters) {}

  /** One execution. Its timeout counts the engine's time, not the time that the reader takes. */
  final class Run {
    private final Backend.Call call = backend.newCall();
    private final int seconds = timeoutSeconds;
    private long nanosLeft = TimeUnit.SECONDS.toNanos(seconds);
    private long startedAt;
    private @Nullable Future<?> alarm;
    private volatile boolean timedOut;
    private volatile boolean cancelled;

    void setFetchSize(int rows) {
      call.limitReadAhead(rows == 0 ? Long.MAX_VALUE : rows);
    }

    /** Lets a cancellation show in the middle of a batch. */
    void checkCancelled() throws SQLException {
      if (cancelled) {
        throw SqlErrors.of(ErrorCode.CANCELLED, CANCELLED);
      }
    }

    private Result execute(String sql, List<@Nullable Literal> parameters, long maxRows)
        throws SQLException {
      try {
        startClock();
        return call.execute(sql, parameters, maxRows);
      } catch (RuntimeException | Error failure) {
        throw explain(failure);
      } finally {
        stopClock();
      }
    }

    @Nullable Batch next(Result result) throws SQLException {
      try {
        startClock();
        return result.batches().next();
      } catch (RuntimeException | Error failure) {
        throw explain(failure);
      } finally {
        stopClock();
      }
    }

    private void startClock() {
      if (seconds > 0) {
        startedAt = System.nanoTime();
        alarm = backend.schedule(this::timeOut, nanosLeft);
      }
    }

    private void stopClock() {
      if (alarm != null) {
        alarm.cancel(false);
        alarm = null;
        nanosLeft -= System.nanoTime() - startedAt;
      }
    }

    private SQLException explain(Throwable thrown) {
      SQLException failure = SqlErrors.of(thrown);
      return timedOut && ErrorCode.CANCELLED.sqlState().equals(failure.getSQLState())
          ? new SQLTimeoutException(failure.getMessage(), failure.getSQLState(), failure.getCause())
          : failure;
    }

    private void timeOut() {
      timedOut = true;
      call.cancel("The statement ran past its timeout of " + seconds + " s");
    }
  }

  private static final String CANCELLED = "The statement was cancelled";

  private final Backend backend;
  private final List<Request> batch = new ArrayList<>();
  private int timeoutSeconds;
  private volatile @Nullable Run latest;
  private volatile @Nullable HaliteResultSet open;

  StatementRunner(Backend backend) {
    this.backend = backend;
  }

  /** Closes the previous result and runs. Gives null if the statement has no rows to give. */
  @Nullable HaliteResultSet run(
      HaliteStatement statement, String sql, List<@Nullable Literal> parameters)
      throws SQLException {
    release();
    Run run = new Run();
    run.setFetchSize(statement.getFetchSize());
    latest = run;
    long maxRows = statement.getLargeMaxRows();
    Result result = run.execute(sql, parameters, maxRows);
    if (!result.hasRows()) {
      return null;
    }
    HaliteResultSet rows = new HaliteResultSet(statement, result, backend.timeZone(), run, maxRows);
    open = rows;
    try {
      rows.setFetchSize(statement.getFetchSize());
      return rows;
    } catch (SQLException closedMeanwhile) {
      rows.release();
      throw closedMeanwhile;
    }
  }

  /** Makes rows that are in memory the latest result. */
  HaliteResultSet show(HaliteStatement statement, Result result) {
    HaliteResultSet rows = new HaliteResultSet(statement, result, ZoneOffset.UTC);
    open = rows;
    return rows;
  }

  /** Closes the latest result without telling the statement. */
  void release() {
    HaliteResultSet rows = current();
    open = null;
    if (rows != null) {
      rows.release();
    }
  }

  /** Runs for its effect alone. No statement changes rows, so the count is always 0. */
  long update(HaliteStatement statement, String sql, List<@Nullable Literal> parameters)
      throws SQLException {
    HaliteResultSet rows = run(statement, sql, parameters);
    if (rows != null) {
      rows.release();
    }
    return 0;
  }

  /** The latest result, until it is closed or passed over. */
  @Nullable HaliteResultSet current() {
    HaliteResultSet rows = open;
    return rows == null || rows.isClosed() ? null : rows;
  }

  void addBatch(String sql, List<@Nullable Literal> parameters) {
    batch.add(new Request(sql, parameters));
  }

  void clearBatch() {
    batch.clear();
  }

  /** Stops at the first failure; the statements before it have taken effect. */
  long[] runBatch(HaliteStatement statement) throws SQLException {
    long[] counts = new long[batch.size()];
    int done = 0;
    try {
      for (; done < counts.length; done++) {
        if (done > 0) {
          // A short statement ends without seeing that it was cancelled.
          requireNonNull(latest).checkCancelled();
        }
        counts[done] = update(statement, batch.get(done).sql(), batch.get(done).parameters());
      }
      return counts;
    } catch (SQLException failure) {
      throw new BatchUpdateException(
          failure.getMessage(), failure.getSQLState(), 0, Arrays.copyOf(counts, done), failure);
    } finally {
      batch.clear();
    }
  }

  void cancel() {
    Run run = latest;
    if (run != null) {
      run.cancelled = true;
      run.call.cancel(CANCELLED);
    }
  }

  int timeout() {
    return timeoutSeconds;
  }

  void setTimeout(int seconds) throws SQLException {
    SqlErrors.checkNotNegative("query timeout", seconds);
    timeoutSeconds = seconds;
  }

  void checkOpen(boolean statementClosed) throws SQLException {
    if (backend.isClosed()) {
      throw SqlErrors.of(ErrorCode.CONNECTION_CLOSED, "The connection is closed");
    }
    if (statementClosed) {
      throw SqlErrors.of(ErrorCode.INVALID_CURSOR_STATE, "The statement is closed");
    }
  }
}
