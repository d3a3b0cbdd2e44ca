package io.halite.session;

import io.halite.engine.expr.Expr.Literal;
import io.halite.session.result.Description;
import io.halite.session.result.ListedTable;
import io.halite.session.result.Result;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** All that a JDBC connection asks of its session, which is in this JVM or on a server. */
public interface Backend extends AutoCloseable {
  /** One run of a statement. Any thread may cancel it, before it starts too. */
  interface Call {
    /**
     * @param maxRows the most that the caller will read, or 0 for all
     */
    Result execute(String sql, List<@Nullable Literal> parameters, long maxRows);

    void limitReadAhead(long rows);

    void cancel(String reason);
  }

  record ListedIndex(TableName table, String name, String column) {}

  Call newCall();

  Description describe(String sql, List<@Nullable Literal> parameters);

  Future<?> schedule(Runnable task, long nanos);

  void setBuildListener(BuildListener listener);

  ZoneId timeZone();

  String schema();

  void setSchema(@Nullable String schema);

  /** Empty if the session has no user. */
  String userName();

  List<String> schemas();

  List<ListedTable> relations();

  /** Of each relation; none for one that is gone or broken. */
  List<List<Column>> columns(List<TableName> relations);

  List<ListedIndex> indexes();

  boolean isReadOnly();

  boolean isLocal();

  /** Whether it answers within this time, where 0 is no limit. */
  boolean isValid(int seconds);

  /** How long to wait for a server before giving the connection up, where 0 is no limit. */
  void setNetworkTimeout(int millis);

  boolean isClosed();

  @Override
  void close();
}
