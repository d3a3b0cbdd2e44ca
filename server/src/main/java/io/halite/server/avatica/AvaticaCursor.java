package io.halite.server.avatica;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.error.ErrorCode;
import io.halite.server.core.Protocol;
import io.halite.server.core.ServedStatement;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.session.Session;
import io.halite.session.result.Result;
import io.halite.type.Column;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta.Frame;
import org.apache.calcite.avatica.Meta.MetaResultSet;
import org.apache.calcite.avatica.Meta.StatementHandle;
import org.jspecify.annotations.Nullable;

/** A statement, and the rows of its latest run that have yet to be fetched. */
final class AvaticaCursor {
  /** For a client that has not chosen, so that most results take one round trip. */
  private static final int USUAL_FRAME_ROWS = 10_000;

  private static final long MOST_FRAME_BYTES = 4 << 20;

  private final Session session;
  private final @Nullable String prepared;
  private final boolean cutsTimes;
  private volatile @Nullable ServedStatement running;
  private volatile @Nullable Exchange waiting;
  private @Nullable Result result;
  private ZoneId zone = ZoneOffset.UTC;
  private Batch batch = Batch.EMPTY;
  private int position;
  private long offset;
  private long maxRows;

  AvaticaCursor(Session session, @Nullable String prepared, boolean cutsTimes) {
    this.cutsTimes = cutsTimes;
    this.session = session;
    this.prepared = prepared;
  }

  String preparedSql() {
    if (prepared == null) {
      throw ErrorCode.INVALID_CURSOR_STATE.error("The statement is not a prepared one");
    }
    return prepared;
  }

  record Run(String sql, List<@Nullable Literal> parameters, long maxRows, int frameRows) {}

  synchronized MetaResultSet run(
      ServerCore core, Exchange exchange, StatementHandle handle, Run run) {
    release();
    waiting = exchange;
    ServedStatement statement = core.newStatement(session, Protocol.AVATICA, this::clientIsGone);
    running = statement;
    Result started = statement.execute(run.sql(), run.parameters());
    if (!started.hasRows()) {
      return MetaResultSet.count(handle.connectionId, handle.id, 0);
    }
    result = started;
    zone = session.settings().timeZone();
    offset = 0;
    maxRows = run.maxRows() > 0 ? run.maxRows() : Long.MAX_VALUE;
    return MetaResultSet.create(
        handle.connectionId,
        handle.id,
        false,
        AvaticaTypes.signature(started.columns(), List.of()),
        fetch(exchange, 0, run.frameRows()));
  }

  private boolean clientIsGone() {
    Exchange exchange = waiting;
    return exchange != null && exchange.clientIsGone();
  }

  /** A client that repeats a fetch whose reply it lost must not be given the rows after those. */
  synchronized Frame fetch(Exchange exchange, long from, int frameRows) {
    Result open = result;
    if (open == null || from != offset) {
      throw ErrorCode.INVALID_CURSOR_STATE.error("The statement has no rows at offset " + from);
    }
    waiting = exchange;
    boolean chosen = frameRows > 0 && frameRows != AvaticaStatement.DEFAULT_FETCH_SIZE;
    int wanted = chosen ? frameRows : USUAL_FRAME_ROWS;
    List<Object> rows = new ArrayList<>();
    boolean more = false;
    try {
      if (from > 0) {
        Objects.requireNonNull(running).checkStillGranted();
      }
      long bytes = 0;
      while (hasRow(open)) {
        if (rows.size() == wanted || bytes > MOST_FRAME_BYTES) {
          more = true;
          break;
        }
        bytes += addRow(open.columns(), rows);
      }
    } finally {
      if (!more) {
        release();
      }
    }
    return new Frame(from, !more, rows);
  }

  private boolean hasRow(Result open) {
    while (offset < maxRows && position == batch.size()) {
      Batch next = open.batches().next();
      if (next == null) {
        return false;
      }
      batch = next;
      position = 0;
    }
    return offset < maxRows;
  }

  private long addRow(List<Column> columns, List<Object> rows) {
    List<@Nullable Object> row = new ArrayList<>(columns.size());
    long bytes = 0;
    for (int i = 0; i < columns.size(); i++) {
      Object value = batch.column(i).get(position);
      bytes += Long.BYTES + Footprint.ofValue(value);
      if (!cutsTimes) {
        AvaticaTypes.checkMilliseconds(value, columns.get(i).type(), columns.get(i).name());
      }
      row.add(AvaticaTypes.cell(value, columns.get(i).type(), zone));
    }
    rows.add(row);
    position++;
    offset++;
    return bytes;
  }

  synchronized void release() {
    Result open = result;
    result = null;
    waiting = null;
    batch = Batch.EMPTY;
    position = 0;
    if (open != null) {
      open.close();
    }
  }

  /** The protocol has no cancel, so closing a statement is what stops it. */
  void close() {
    ServedStatement statement = running;
    if (statement != null) {
      statement.cancel("The statement was closed");
    }
    release();
  }
}
