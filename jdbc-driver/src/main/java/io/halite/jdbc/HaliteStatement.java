package io.halite.jdbc;

import io.halite.engine.expr.Expr.Literal;
import io.halite.error.ErrorCode;
import io.halite.session.result.Result;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement with no parameters, and all that a prepared one has in common with it. */
public class HaliteStatement extends KeylessStatement {
  private final StatementRunner runner;

  /** Zero leaves it to the engine. */
  private int rowsAhead;

  private @Nullable SQLWarning warning;

  HaliteStatement(
      HaliteConnection connection, Meta.@Nullable StatementHandle handle, int holdability) {
    super(connection, handle, holdability);
    runner = new StatementRunner(connection.backend());
    updateCount = -1;
  }

  @Override
  public HaliteConnection getConnection() throws SQLException {
    return (HaliteConnection) super.getConnection();
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    checkTakesText();
    return run(sql, List.of());
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    checkTakesText();
    return query(sql, List.of());
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    checkTakesText();
    return update(sql, List.of());
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkTakesText();
    enqueue(sql, List.of());
  }

  void checkTakesText() throws SQLException {}

  final boolean run(String sql, List<@Nullable Literal> parameters) throws SQLException {
    return start(sql, parameters) != null;
  }

  private @Nullable ResultSet start(String sql, List<@Nullable Literal> parameters)
      throws SQLException {
    reset();
    HaliteResultSet rows = runner.run(this, sql, parameters);
    warning = rows == null ? null : rows.warning();
    updateCount = rows == null ? 0 : -1;
    return rows;
  }

  final ResultSet query(String sql, List<@Nullable Literal> parameters) throws SQLException {
    ResultSet rows = start(sql, parameters);
    if (rows == null) {
      throw SqlErrors.of(
          ErrorCode.INVALID_CURSOR_STATE,
          "The statement ran, but it gives no rows: use execute or executeUpdate for it");
    }
    return rows;
  }

  final ResultSet show(Result result) {
    return runner.show(this, result);
  }

  final void resultClosed() {
    if (closeOnCompletion) {
      close_();
    }
  }

  final long update(String sql, List<@Nullable Literal> parameters) throws SQLException {
    reset();
    updateCount = runner.update(this, sql, parameters);
    return updateCount;
  }

  final void enqueue(String sql, List<@Nullable Literal> parameters) throws SQLException {
    checkOpen();
    runner.addBatch(sql, parameters);
  }

  private void reset() throws SQLException {
    checkOpen();
    updateCount = -1;
    warning = null;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warning;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warning = null;
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return runner.current();
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    boolean more = super.getMoreResults(current);
    HaliteResultSet rows = runner.current();
    if (rows != null) {
      rows.close();
    }
    return more;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    checkOpen();
    return runner.runBatch(this);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    runner.clearBatch();
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must not wait for another thread.
  public void cancel() throws SQLException {
    checkOpen();
    runner.cancel();
  }

  @Override
  protected void close_() {
    runner.cancel();
    runner.release();
    super.close_();
  }

  @Override
  protected void checkOpen() throws SQLException {
    runner.checkOpen(closed);
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return runner.timeout();
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    runner.setTimeout(seconds);
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    SqlErrors.checkNotNegative("most rows", rows);
    super.setLargeMaxRows(rows);
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return rowsAhead;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    SqlErrors.checkNotNegative("fetch size", rows);
    rowsAhead = rows;
  }

  /** Escapes are part of the grammar, so they are read either way. */
  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    checkOpen();
  }
}
