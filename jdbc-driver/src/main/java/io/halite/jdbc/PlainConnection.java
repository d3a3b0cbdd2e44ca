package io.halite.jdbc;

import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.ShardingKey;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.ConnectionConfig;
import org.apache.calcite.avatica.ConnectionConfigImpl;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** What a connection refuses. Avatica's own refusals have no SQLSTATE. */
abstract class PlainConnection extends AvaticaConnection {
  /** Avatica's own parses the properties again for each new statement, to find its fetch size. */
  private static final ConnectionConfig CONFIG =
      new ConnectionConfigImpl(new Properties()) {
        @Override
        public int fetchSize() {
          return 0;
        }
      };

  PlainConnection(UnregisteredDriver driver, AvaticaFactory factory, String url) {
    super(driver, factory, url, new Properties());
  }

  @Override
  public ConnectionConfig config() {
    return CONFIG;
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    KeylessStatement.checkNoKeys(generatedKeys);
    return prepareStatement(sql);
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    SqlErrors.checkOneOf(
        "holdability",
        holdability,
        ResultSet.CLOSE_CURSORS_AT_COMMIT,
        ResultSet.HOLD_CURSORS_OVER_COMMIT);
    super.setHoldability(holdability);
  }

  /** There are no such properties, and JDBC asks a driver to ignore those that it does not know. */
  @Override
  public void setClientInfo(String name, @Nullable String value) {}

  @Override
  public void setClientInfo(Properties properties) {}

  @Override
  public void setTypeMap(Map<String, Class<?>> map) throws SQLException {
    checkOpen();
    if (!map.isEmpty()) {
      throw SqlErrors.unsupported("type maps");
    }
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlErrors.unwrap(this, type);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] columns) throws SQLException {
    throw KeylessStatement.noKeys();
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] columns) throws SQLException {
    throw KeylessStatement.noKeys();
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    throw SqlErrors.unsupported("stored procedures");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    throw SqlErrors.unsupported("stored procedures");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    throw SqlErrors.unsupported("stored procedures");
  }

  @Override
  public Blob createBlob() throws SQLException {
    throw emptyObjects();
  }

  @Override
  public Clob createClob() throws SQLException {
    throw emptyObjects();
  }

  @Override
  public NClob createNClob() throws SQLException {
    throw emptyObjects();
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw emptyObjects();
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw SqlErrors.unsupported("savepoints");
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    throw SqlErrors.unsupported("savepoints");
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw SqlErrors.unsupported("savepoints");
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    throw SqlErrors.unsupported("savepoints");
  }

  @Override
  public void setShardingKey(ShardingKey key) throws SQLException {
    throw SqlErrors.unsupported("sharding keys");
  }

  @Override
  public void setShardingKey(ShardingKey key, ShardingKey superKey) throws SQLException {
    throw SqlErrors.unsupported("sharding keys");
  }

  @Override
  public boolean setShardingKeyIfValid(ShardingKey key, int seconds) throws SQLException {
    throw SqlErrors.unsupported("sharding keys");
  }

  @Override
  public boolean setShardingKeyIfValid(ShardingKey key, ShardingKey superKey, int seconds)
      throws SQLException {
    throw SqlErrors.unsupported("sharding keys");
  }

  private static SQLException emptyObjects() {
    return SqlErrors.unsupported("creating large objects: bind a String, a byte[] or a stream");
  }
}
