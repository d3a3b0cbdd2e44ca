package io.halite.remote;

import static io.halite.remote.Wire.members;
import static io.halite.remote.Wire.text;

import io.halite.engine.expr.Expr.Literal;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.remote.Wire.Operation;
import io.halite.session.Backend;
import io.halite.session.BuildListener;
import io.halite.session.result.Description;
import io.halite.session.result.ListedTable;
import io.halite.session.result.Partial;
import io.halite.session.result.Result;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A session on a server. Every reply starts with the session's zone and schema as they now are. */
public final class RemoteBackend implements Backend {
  private static final int NO_TIMEOUT = 0;

  private final String id = UUID.randomUUID().toString();
  private final Links links;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final String userName;
  private final boolean readOnly;
  private volatile int networkMillis = NO_TIMEOUT;
  private volatile ZoneId timeZone = ZoneOffset.UTC;
  private volatile String schema = TableName.DEFAULT_SCHEMA;

  /**
   * Logs in.
   *
   * @param place {@code //host[:port]}
   * @param login by the names in {@link ServerAddress#KEYS}
   */
  public RemoteBackend(String place, Map<String, String> login, Map<String, String> settings) {
    links = new Links(new ServerAddress(place, login));
    List<?> pairs =
        settings.entrySet().stream().map(each -> List.of(each.getKey(), each.getValue())).toList();
    List<?> opened;
    try {
      opened = ask(ServerAddress.loginMillis(), Operation.OPEN, pairs);
    } catch (HaliteException refused) {
      links.close();
      throw refused;
    }
    userName = text(opened.get(0));
    readOnly = Wire.number(opened.get(1)) != 0;
  }

  private List<?> send(Reply reply, int timeoutMillis, Operation operation, List<?> arguments) {
    int limit = networkMillis;
    // A socket's own timeout covers neither connecting nor a write that stalls.
    Future<?> alarm =
        limit == NO_TIMEOUT ? null : schedule(reply::timeOut, TimeUnit.MILLISECONDS.toNanos(limit));
    try {
      List<?> values =
          reply.send(
              List.of(Wire.VERSION, operation.name(), id, arguments),
              timeoutMillis == NO_TIMEOUT ? limit : timeoutMillis);
      timeZone = ZoneId.of(text(values.get(0)));
      schema = text(values.get(1));
      return members(values.get(2));
    } catch (HaliteException failure) {
      if (failure.code() == ErrorCode.CONNECTION_CLOSED) {
        links.close();
      }
      throw failure;
    } finally {
      if (alarm != null) {
        alarm.cancel(false);
      }
    }
  }

  private List<?> ask(int timeoutMillis, Operation operation, List<?> arguments) {
    try (Reply reply = new Reply(links)) {
      return send(reply, timeoutMillis, operation, arguments);
    }
  }

  private List<?> ask(Operation operation, List<?> arguments) {
    return ask(NO_TIMEOUT, operation, arguments);
  }

  @Override
  public Call newCall() {
    Reply reply = new Reply(links);
    return new Call() {
      @Override
      public Result execute(String sql, List<@Nullable Literal> parameters, long maxRows) {
        List<?> arguments = Wire.list(sql, Wire.ofParameters(parameters), maxRows);
        List<?> answer = send(reply, NO_TIMEOUT, Operation.EXECUTE, arguments);
        Partial partial = answer.get(1) instanceof Double percent ? new Partial(percent) : null;
        return new Result(Wire.toColumns(answer.get(0)), reply, partial);
      }

      /** The socket's buffers are the limit. */
      @Override
      public void limitReadAhead(long rows) {}

      @Override
      public void cancel(String reason) {
        reply.cancel(reason);
      }
    };
  }

  @Override
  public Description describe(String sql, List<@Nullable Literal> parameters) {
    List<?> parts = ask(Operation.DESCRIBE, Wire.list(sql, Wire.ofParameters(parameters)));
    return new Description(Wire.toColumns(parts.get(0)), Wire.each(parts.get(1), Wire::toType));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Cancelling the alarm is what stops the task.
  public Future<?> schedule(Runnable task, long nanos) {
    CompletableFuture<Boolean> alarm = new CompletableFuture<>();
    alarm.thenRun(task);
    return alarm.completeOnTimeout(true, nanos, TimeUnit.NANOSECONDS);
  }

  /** A server shows a build's progress in {@code sys.jobs} alone. */
  @Override
  public void setBuildListener(BuildListener listener) {}

  @Override
  public ZoneId timeZone() {
    return timeZone;
  }

  @Override
  public String schema() {
    return schema;
  }

  @Override
  public void setSchema(@Nullable String name) {
    ask(Operation.SET_SCHEMA, Wire.list(name));
  }

  @Override
  public String userName() {
    return userName;
  }

  @Override
  public List<String> schemas() {
    return Wire.each(ask(Operation.SCHEMAS, List.of()), Wire::text);
  }

  @Override
  public List<ListedTable> relations() {
    return Wire.each(ask(Operation.RELATIONS, List.of()), Wire::members).stream()
        .map(
            row ->
                new ListedTable(
                    Wire.toName(row.get(0)), ListedTable.Kind.valueOf(text(row.get(1)))))
        .toList();
  }

  @Override
  public List<List<Column>> columns(List<TableName> relations) {
    return Wire.each(
        ask(Operation.COLUMNS, relations.stream().map(Wire::ofName).toList()), Wire::toColumns);
  }

  @Override
  public List<ListedIndex> indexes() {
    return Wire.each(ask(Operation.INDEXES, List.of()), Wire::members).stream()
        .map(row -> new ListedIndex(Wire.toName(row.get(0)), text(row.get(1)), text(row.get(2))))
        .toList();
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public boolean isLocal() {
    return false;
  }

  @Override
  public boolean isValid(int seconds) {
    return succeeds(Operation.PING, (int) Math.min(Integer.MAX_VALUE, 1000L * seconds));
  }

  @Override
  public void setNetworkTimeout(int millis) {
    networkMillis = millis;
  }

  private boolean succeeds(Operation operation, int timeoutMillis) {
    try {
      ask(timeoutMillis, operation, List.of());
      return true;
    } catch (HaliteException unreachable) {
      return false;
    }
  }

  @Override
  public boolean isClosed() {
    return closing.get() || links.isClosed();
  }

  /** A server that cannot be told closes the session itself, once it is idle. */
  @Override
  public void close() {
    if (!closing.getAndSet(true)) {
      links.cancelAll();
      boolean unused = succeeds(Operation.CLOSE, ServerAddress.loginMillis());
      links.close();
    }
  }
}
