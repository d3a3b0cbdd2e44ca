package io.halite.jdbc;

import io.halite.error.ErrorCode;
import io.halite.session.Backend;
import io.halite.session.BuildListener;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.Executor;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.apache.calcite.avatica.util.Casing;
import org.jspecify.annotations.Nullable;

/** A connection, whose statements may run on many threads at once. Each commits by itself. */
public final class HaliteConnection extends PlainConnection {
  private final Backend backend;

  HaliteConnection(UnregisteredDriver driver, AvaticaFactory factory, String url, Backend backend) {
    super(driver, factory, url);
    this.backend = backend;
    properties.put(InternalProperty.CASE_SENSITIVE, false);
    properties.put(InternalProperty.UNQUOTED_CASING, Casing.UNCHANGED);
  }

  Backend backend() {
    return backend;
  }

  /** Reports the progress of this connection's builds. */
  public void setBuildListener(BuildListener listener) {
    backend.setBuildListener(listener);
  }

  /**
   * Avatica's own return type has another name in the self-contained jar, so no caller may link to
   * it.
   */
  @Override
  public HaliteStatement createStatement() throws SQLException {
    return (HaliteStatement) super.createStatement();
  }

  @Override
  public HaliteStatement createStatement(int type, int concurrency, int holdability)
      throws SQLException {
    return (HaliteStatement) super.createStatement(type, concurrency, holdability);
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (backend.isClosed()) {
      throw SqlErrors.of(ErrorCode.CONNECTION_CLOSED, "The connection is closed");
    }
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return super.isReadOnly() || backend.isReadOnly();
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    SqlErrors.checkNotNegative("timeout", seconds);
    return !backend.isClosed() && backend.isValid(seconds);
  }

  @Override
  public void setNetworkTimeout(@Nullable Executor executor, int millis) throws SQLException {
    checkOpen();
    SqlErrors.checkNotNegative("timeout", millis);
    super.setNetworkTimeout(executor, millis);
    backend.setNetworkTimeout(millis);
  }

  @Override
  public boolean isClosed() {
    return backend.isClosed();
  }

  @Override
  public void close() throws SQLException {
    // First, since it stops whatever other threads are running on the statements.
    SqlErrors.run(backend::close);
    for (AvaticaStatement statement : List.copyOf(statementMap.values())) {
      statement.close();
    }
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    close();
  }

  @Override
  public PreparedStatement prepareStatement(
      String sql, int resultSetType, int concurrency, int holdability) throws SQLException {
    checkOpen();
    Meta.StatementHandle prepared = SqlErrors.call(() -> meta.prepare(handle, sql, -1));
    return new HalitePreparedStatement(this, prepared, prepared.signature, holdability);
  }

  @Override
  protected ResultSet createResultSet(Meta.MetaResultSet answer, QueryState state)
      throws SQLException {
    HaliteStatement statement =
        (HaliteStatement)
            lookupStatement(
                new Meta.StatementHandle(answer.connectionId, answer.statementId, null));
    statement.closeOnCompletion();
    return statement.show(HaliteFactory.rows(answer.signature, answer.firstFrame));
  }

  /** The parser reads JDBC escapes itself. */
  @Override
  public String nativeSQL(String sql) throws SQLException {
    checkOpen();
    return sql;
  }

  @Override
  public String getSchema() throws SQLException {
    checkOpen();
    return backend.schema();
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    checkOpen();
    SqlErrors.run(() -> backend.setSchema(schema));
  }

  /** There are no catalogs, and JDBC asks such a driver to ignore this. */
  @Override
  public void setCatalog(@Nullable String catalog) throws SQLException {
    checkOpen();
  }

  @Override
  public TimeZone getTimeZone() {
    return TimeZone.getTimeZone(backend.timeZone());
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    checkOpen();
    return new HashMap<>();
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    checkOpen();
    return SqlErrors.call(() -> Parameters.array(typeName, elements, backend.timeZone()));
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    checkOpen();
    return SqlErrors.call(() -> Parameters.struct(attributes, backend.timeZone()));
  }
}
