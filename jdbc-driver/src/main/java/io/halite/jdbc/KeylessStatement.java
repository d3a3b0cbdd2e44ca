package io.halite.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** What a statement refuses, generated keys above all. Avatica's own refusals have no SQLSTATE. */
abstract class KeylessStatement extends AvaticaStatement {
  KeylessStatement(
      HaliteConnection connection, Meta.@Nullable StatementHandle handle, int holdability) {
    super(connection, handle, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
  }

  static SQLException noKeys() {
    return SqlErrors.unsupported("generated keys");
  }

  static void checkNoKeys(int generatedKeys) throws SQLException {
    if (generatedKeys != NO_GENERATED_KEYS) {
      throw noKeys();
    }
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    checkNoKeys(generatedKeys);
    return execute(sql);
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    checkNoKeys(generatedKeys);
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    checkNoKeys(generatedKeys);
    return executeLargeUpdate(sql);
  }

  @Override
  public boolean execute(String sql, int[] columns) throws SQLException {
    throw noKeys();
  }

  @Override
  public boolean execute(String sql, String[] columns) throws SQLException {
    throw noKeys();
  }

  @Override
  public int executeUpdate(String sql, int[] columns) throws SQLException {
    throw noKeys();
  }

  @Override
  public int executeUpdate(String sql, String[] columns) throws SQLException {
    throw noKeys();
  }

  @Override
  public long executeLargeUpdate(String sql, int[] columns) throws SQLException {
    throw noKeys();
  }

  @Override
  public long executeLargeUpdate(String sql, String[] columns) throws SQLException {
    throw noKeys();
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    throw noKeys();
  }

  @Override
  public void setCursorName(String name) throws SQLException {
    throw SqlErrors.unsupported("named cursors");
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    checkOpen();
    SqlErrors.checkNotNegative("most bytes in a field", bytes);
    if (bytes > 0) {
      throw SqlErrors.unsupported("cutting fields short");
    }
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    SqlErrors.checkOneOf(
        "treatment of the current result",
        current,
        CLOSE_CURRENT_RESULT,
        KEEP_CURRENT_RESULT,
        CLOSE_ALL_RESULTS);
    return super.getMoreResults(current);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlErrors.unwrap(this, type);
  }
}
