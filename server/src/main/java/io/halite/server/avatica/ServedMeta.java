package io.halite.server.avatica;

import io.halite.engine.expr.Expr.Literal;
import io.halite.error.ErrorCode;
import io.halite.server.avatica.AvaticaCursor.Run;
import io.halite.server.core.Protocol;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.HeldSessions;
import io.halite.session.Session;
import io.halite.session.result.Description;
import io.halite.session.settings.Setting;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.proto.Requests.UpdateBatch;
import org.apache.calcite.avatica.remote.ProtobufMeta;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Avatica's service for one request, which reaches only its own user's connections. One that is
 * gone is an error, since the client would otherwise open another, without its settings.
 */
final class ServedMeta extends ListingMeta implements ProtobufMeta {
  private static final int UNLIMITED = -1;

  private final ServerCore core;
  private final HeldSessions<AvaticaSession> sessions;
  private final Exchange exchange;

  ServedMeta(ServerCore core, HeldSessions<AvaticaSession> sessions, Exchange exchange) {
    this.core = core;
    this.sessions = sessions;
    this.exchange = exchange;
  }

  @Override
  AvaticaSession session(String connectionId) {
    return sessions.use(exchange, connectionId);
  }

  private AvaticaCursor statement(StatementHandle handle) {
    return session(handle.connectionId).statement(handle.id);
  }

  /** Tools send all sorts of properties. Those that are not Halite's settings are dropped. */
  @Override
  public void openConnection(ConnectionHandle handle, @Nullable Map<String, String> properties) {
    Map<String, String> settings = new HashMap<>(properties == null ? Map.of() : properties);
    boolean cutsTimes = Boolean.parseBoolean(settings.get(AvaticaSession.CUT_TIMES));
    settings.keySet().removeIf(key -> Setting.find(key).isEmpty());
    sessions.open(exchange, handle.id, settings).setCutsTimes(cutsTimes);
  }

  @Override
  public void closeConnection(ConnectionHandle handle) {
    sessions.close(exchange, handle.id);
  }

  @Override
  public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties given) {
    return session(handle.id).sync(given);
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    return new StatementHandle(handle.id, session(handle.id).newStatement(null), null);
  }

  @Override
  public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
    AvaticaSession session = session(handle.id);
    List<@Nullable Literal> unbound = Collections.nCopies(Session.countParameters(sql), null);
    Description found =
        core.newStatement(session.session(), Protocol.AVATICA, exchange::clientIsGone)
            .describe(sql, unbound);
    Signature signature = AvaticaTypes.signature(found.columns(), found.parameters());
    return new StatementHandle(handle.id, session.newStatement(sql), signature);
  }

  @Override
  @Deprecated
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
    return prepareAndExecute(handle, sql, maxRows, UNLIMITED, callback);
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, int frameRows, PrepareCallback callback) {
    return run(handle, new Run(sql, List.of(), maxRows, frameRows));
  }

  @Override
  @Deprecated
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, long maxRows) {
    return execute(handle, values, UNLIMITED);
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, int frameRows) {
    String sql = statement(handle).preparedSql();
    return run(handle, new Run(sql, AvaticaTypes.parameters(values), UNLIMITED, frameRows));
  }

  private ExecuteResult run(StatementHandle handle, Run run) {
    return new ExecuteResult(List.of(statement(handle).run(core, exchange, handle, run)));
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> texts) {
    return runAll(handle, texts.stream().map(sql -> new Run(sql, List.of(), 1, 1)).toList());
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> batch) {
    String sql = statement(handle).preparedSql();
    return runAll(
        handle,
        batch.stream().map(values -> new Run(sql, AvaticaTypes.parameters(values), 1, 1)).toList());
  }

  @Override
  public ExecuteBatchResult executeBatchProtobuf(StatementHandle handle, List<UpdateBatch> batch) {
    return executeBatch(
        handle,
        batch.stream()
            .map(each -> each.getParameterValuesList().stream().map(TypedValue::fromProto).toList())
            .toList());
  }

  /** No statement changes rows, so every count is 0. */
  private ExecuteBatchResult runAll(StatementHandle handle, List<Run> runs) {
    runs.forEach(run -> run(handle, run));
    return new ExecuteBatchResult(new long[runs.size()]);
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int frameRows) {
    return statement(handle).fetch(exchange, offset, frameRows);
  }

  /** Running it again could give other rows than the first run did. */
  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw ErrorCode.NOT_SUPPORTED.error("A lost result cannot be resumed; run the query again");
  }

  @Override
  public void closeStatement(StatementHandle handle) {
    session(handle.connectionId).closeStatement(handle.id);
  }

  /** Every statement has committed by itself. */
  @Override
  public void commit(ConnectionHandle handle) {}

  @Override
  public void rollback(ConnectionHandle handle) {}
}
