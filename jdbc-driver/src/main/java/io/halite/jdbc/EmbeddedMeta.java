package io.halite.jdbc;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.Session;
import java.sql.Connection;
import java.sql.Types;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;

/**
 * Avatica's service interface for a connection in this JVM. It hands out statements, which then
 * talk to the session themselves, so the calls that move rows in frames are refused.
 */
abstract class EmbeddedMeta extends MetaImpl {
  private static final AvaticaParameter ANY_VALUE =
      new AvaticaParameter(false, 0, 0, Types.OTHER, "ANY", Object.class.getName(), "?");

  private final AtomicInteger statements = new AtomicInteger();

  EmbeddedMeta(HaliteConnection connection) {
    super(connection);
    connProps.setAutoCommit(true);
    connProps.setReadOnly(false);
    connProps.setTransactionIsolation(Connection.TRANSACTION_NONE);
  }

  static Signature signature(String sql, int parameters) {
    return new Signature(
        List.of(),
        sql,
        Collections.nCopies(parameters, ANY_VALUE),
        Map.of(),
        CursorFactory.ARRAY,
        StatementType.SELECT);
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    return new StatementHandle(handle.id, statements.getAndIncrement(), null);
  }

  @Override
  public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
    Signature signature = signature(sql, Session.countParameters(sql));
    return new StatementHandle(handle.id, statements.getAndIncrement(), signature);
  }

  /** A statement holds nothing here. */
  @Override
  public void closeStatement(StatementHandle handle) {}

  /** Every statement has committed by itself. */
  @Override
  public void commit(ConnectionHandle handle) {}

  /** Pools call this on each return of a connection, so it succeeds with nothing to undo. */
  @Override
  public void rollback(ConnectionHandle handle) {}

  @Override
  @Deprecated
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
    throw noFrames();
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, int frameRows, PrepareCallback callback) {
    throw noFrames();
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> sql) {
    throw noFrames();
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> values) {
    throw noFrames();
  }

  @Override
  @Deprecated
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, long maxRows) {
    throw noFrames();
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, int frameRows) {
    throw noFrames();
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int frameRows) {
    throw noFrames();
  }

  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw noFrames();
  }

  private static HaliteException noFrames() {
    return ErrorCode.NOT_SUPPORTED.error(
        "An embedded connection runs statements through JDBC, not through Avatica's frames");
  }
}
