package io.halite.jdbc;

import io.halite.access.User;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr.Literal;
import io.halite.session.Backend;
import io.halite.session.BuildListener;
import io.halite.session.Session;
import io.halite.session.result.Description;
import io.halite.session.result.ListedTable;
import io.halite.session.result.Result;
import io.halite.session.settings.Setting;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A session in this JVM. */
public record LocalBackend(Session session) implements Backend {
  private record LocalCall(Session session, Execution execution) implements Call {
    @Override
    public Result execute(String sql, List<@Nullable Literal> parameters, long maxRows) {
      return session.execute(sql, parameters, execution);
    }

    @Override
    public void limitReadAhead(long rows) {
      execution.limitReadAhead(rows);
    }

    @Override
    public void cancel(String reason) {
      execution.cancel(reason);
    }
  }

  @Override
  public Call newCall() {
    return new LocalCall(session, session.newExecution());
  }

  @Override
  public Description describe(String sql, List<@Nullable Literal> parameters) {
    return session.describe(sql, parameters);
  }

  @Override
  public Future<?> schedule(Runnable task, long nanos) {
    return session.schedule(task, nanos);
  }

  @Override
  public void setBuildListener(BuildListener listener) {
    session.setBuildListener(listener);
  }

  @Override
  public ZoneId timeZone() {
    return session.settings().timeZone();
  }

  @Override
  public String schema() {
    return session.settings().schema();
  }

  @Override
  public void setSchema(@Nullable String schema) {
    session.set(Setting.SCHEMA, schema);
  }

  @Override
  public String userName() {
    User user = session.user();
    return user == null ? "" : user.name();
  }

  @Override
  public List<String> schemas() {
    return session.schemas();
  }

  @Override
  public List<ListedTable> relations() {
    return session.relations();
  }

  @Override
  public List<List<Column>> columns(List<TableName> relations) {
    return relations.stream().map(session::columnsIfValid).toList();
  }

  @Override
  public List<ListedIndex> indexes() {
    return session.indexes().stream()
        .map(index -> new ListedIndex(index.table(), index.name(), index.columnText()))
        .toList();
  }

  @Override
  public boolean isReadOnly() {
    return session.isReadOnly();
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public boolean isValid(int seconds) {
    return !session.isClosed();
  }

  /** There is no network. */
  @Override
  public void setNetworkTimeout(int millis) {}

  @Override
  public boolean isClosed() {
    return session.isClosed();
  }

  @Override
  public void close() {
    session.close();
  }
}
