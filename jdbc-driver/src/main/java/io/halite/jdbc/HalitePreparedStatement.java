package io.halite.jdbc;

import io.halite.error.ErrorCode;
import io.halite.session.Backend;
import io.halite.session.result.Description;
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
final class HalitePreparedStatement extends StreamSetters {
  private final Backend backend;
  private final String sql;

  HalitePreparedStatement(
      HaliteConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int holdability) {
    super(connection, handle, signature, holdability);
    backend = connection.backend();
    sql = signature.sql;
  }

  @Override
  public boolean execute() throws SQLException {
    return run(sql, allValues());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(sql, allValues());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return Math.toIntExact(executeLargeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(sql, allValues());
  }

  @Override
  void checkTakesText() throws SQLException {
    throw SqlErrors.of(
        ErrorCode.INVALID_CURSOR_STATE,
        "A prepared statement runs only its own text: use createStatement for another");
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
    return SqlErrors.call(() -> backend.describe(sql, valuesSoFar()));
  }

  @Override
  public void addBatch() throws SQLException {
    enqueue(sql, allValues());
  }
}
