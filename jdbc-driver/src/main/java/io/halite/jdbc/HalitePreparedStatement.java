package io.halite.jdbc;

import io.halite.session.Description;
import io.halite.session.Session;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * A statement with parameters. They take the types of the values bound to them, so the statement is
 * checked when it runs or is described, not when it is prepared.
 */
final class HalitePreparedStatement extends ParameterSetters {
  private final Session session;
  private final String sql;
  private final StatementRunner runner;

  HalitePreparedStatement(
      HaliteConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int holdability)
      throws SQLException {
    super(connection, handle, signature, holdability);
    session = connection.session();
    sql = signature.sql;
    runner = new StatementRunner(session);
    updateCount = -1;
  }

  @Override
  public boolean execute() throws SQLException {
    reset();
    openResultSet = runner.run(this, sql, allValues());
    updateCount = openResultSet == null ? 0 : -1;
    return openResultSet != null;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    if (!execute()) {
      throw StatementRunner.noRows();
    }
    return openResultSet;
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    reset();
    updateCount = runner.update(this, sql, allValues());
    return updateCount;
  }

  private void reset() throws SQLException {
    checkOpen();
    openResultSet = null;
    updateCount = -1;
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    Description description = describe();
    return description.columns().isEmpty()
        ? null
        : new HaliteResultSetMetaData(description.columns());
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    return new HaliteParameterMetaData(describe().parameters());
  }

  private Description describe() throws SQLException {
    checkOpen();
    return SqlErrors.call(() -> session.describe(sql, valuesSoFar()));
  }

  @Override
  public void addBatch() throws SQLException {
    checkOpen();
    runner.addBatch(sql, allValues());
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return runner.current();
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
  public void setFetchSize(int rows) throws SQLException {
    SqlErrors.checkNotNegative("fetch size", rows);
    super.setFetchSize(rows);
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
