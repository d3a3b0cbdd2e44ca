package io.halite.session;

import static io.halite.session.Columns.count;
import static io.halite.session.Columns.text;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.error.ErrorCode;
import io.halite.planner.AnsweredBy;
import io.halite.planner.BoundQuery.LayoutUse;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One query's row of history, filled in as it runs. Nothing is formatted until someone reads it.
 */
final class QueryRecord {
  static final List<Column> COLUMNS =
      List.of(
          count("query_id"),
          new Column("started_at", DataType.TIMESTAMP_TZ),
          text("query"),
          text("answered_by"),
          text("layouts"),
          new Column("plan_cached", DataType.BOOLEAN),
          count("row_count"),
          count("rows_scanned"),
          count("files_read"),
          count("files_skipped"),
          count("row_groups_read"),
          count("row_groups_skipped"),
          Columns.elapsed(),
          text("sql_state"));

  private static final int LONGEST_TEXT = 10_000;

  private final String sql;
  private final Execution execution;
  private final long startMicros;
  private final long startNanos;
  private final boolean planCached;
  private long id;
  private @Nullable AnsweredBy answeredBy;
  private List<LayoutUse> layouts = List.of();
  private long rows;
  private long elapsedNanos = -1;
  private @Nullable ErrorCode failure;

  QueryRecord(Request request, boolean planCached) {
    sql = Ascii.truncate(request.sql(), LONGEST_TEXT, "...");
    execution = request.execution();
    startMicros = request.startMicros();
    startNanos = request.startNanos();
    this.planCached = planCached;
  }

  synchronized void setId(long id) {
    this.id = id;
  }

  synchronized void setRoute(AnsweredBy answeredBy, List<LayoutUse> layouts) {
    this.answeredBy = answeredBy;
    this.layouts = layouts;
  }

  /** Only the first call counts. */
  synchronized void finish(long rows, @Nullable Throwable thrown) {
    if (elapsedNanos < 0) {
      elapsedNanos = System.nanoTime() - startNanos;
      this.rows = rows;
      failure = thrown == null ? null : Failures.explain(thrown).code();
    }
  }

  synchronized List<@Nullable Object> row() {
    boolean running = elapsedNanos < 0;
    return Result.row(
        id,
        startMicros,
        sql,
        answeredBy == null ? null : answeredBy.label(),
        layouts.stream().map(use -> use.model() + ":" + use.layoutId()).collect(joining(", ")),
        planCached,
        running ? null : rows,
        execution.counted(Counter.ROWS_SCANNED),
        execution.counted(Counter.FILES_READ),
        execution.counted(Counter.FILES_SKIPPED),
        execution.counted(Counter.ROW_GROUPS_READ),
        execution.counted(Counter.ROW_GROUPS_SKIPPED),
        running ? null : Columns.milliseconds(elapsedNanos),
        failure == null ? null : failure.sqlState());
  }
}
