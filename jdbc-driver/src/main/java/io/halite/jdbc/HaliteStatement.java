package io.halite.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement with no parameters. */
final class HaliteStatement extends AvaticaStatement {
  private final StatementRunner runner;

  HaliteStatement(
      HaliteConnection connection, Meta.@Nullable StatementHandle handle, int holdability) {
    super(connection, handle, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
    runner = new StatementRunner(connection.session());
    updateCount = -1;
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    reset();
    openResultSet = runner.run(this, sql, List.of());
    updateCount = openResultSet == null ? 0 : -1;
    return openResultSet != null;
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    if (!execute(sql)) {
      throw StatementRunner.noRows();
    }
    return openResultSet;
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    reset();
    updateCount = runner.update(this, sql, List.of());
    return updateCount;
  }

  private void reset() throws SQLException {
    checkOpen();
    openResultSet = null;
    updateCount = -1;
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    runner.addBatch(sql, List.of());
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
