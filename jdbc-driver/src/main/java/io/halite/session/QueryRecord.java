package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.halite.catalog.PastQuery;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.tablet.LargeScans;
import io.halite.engine.tablet.Quorum;
import io.halite.error.ErrorCode;
import io.halite.planner.AnsweredBy;
import io.halite.planner.BoundQuery;
import io.halite.planner.BoundQuery.LayoutUse;
import io.halite.session.result.Columns;
import io.halite.session.result.Partial;
import io.halite.session.result.Result;
import io.halite.session.settings.ScanSettings;
import io.halite.session.settings.Settings;
import io.halite.sql.text.Redaction;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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
          new Column("phrases_cached", DataType.BOOLEAN),
          new Column("route_cached", DataType.BOOLEAN),
          count("row_count"),
          count("rows_scanned"),
          count("files_read"),
          count("files_skipped"),
          count("row_groups_read"),
          count("row_groups_skipped"),
          Columns.elapsed(),
          text("sql_state"),
          text("user_name"),
          text("engine"),
          new Column("scanned_percent", DataType.DOUBLE));

  private static final int LONGEST_TEXT = 10_000;

  /** The others count what was read, or tell what other connections have asked. */
  private static final Set<String> NEVER_CONCEALED =
      Set.of(
          "query_id",
          "started_at",
          "query",
          "answered_by",
          "row_count",
          "elapsed_ms",
          "sql_state",
          "user_name",
          "scanned_percent");

  private final String sql;
  private final Execution execution;
  private final long startMicros;
  private final long startNanos;
  private final PlanCache.Found found;
  private final Settings settings;
  private final @Nullable Identity identity;
  private final Secrecy secrecy;
  private long id;
  private boolean routeCached;
  private @Nullable AnsweredBy answeredBy;
  private List<LayoutUse> layouts = List.of();
  private boolean onSpark;
  private @Nullable Partial partial;
  private long rows;
  private long elapsedNanos = -1;
  private @Nullable ErrorCode failure;

  QueryRecord(Request request, PlanCache.Found found, Secrecy secrecy) {
    this.secrecy = secrecy;
    identity = request.session().identity();
    sql =
        request.sql().length() > LONGEST_TEXT
            ? Ascii.truncate(request.sql(), LONGEST_TEXT, "...")
            : request.sql();
    execution = request.execution();
    startMicros = request.startMicros();
    startNanos = request.startNanos();
    this.found = found;
    settings = request.settings();
  }

  long startMicros() {
    return startMicros;
  }

  synchronized boolean hasEnded() {
    return elapsedNanos >= 0;
  }

  synchronized void setId(long id) {
    this.id = id;
  }

  synchronized void setRoute(BoundQuery bound) {
    answeredBy = bound.answeredBy();
    layouts = bound.layouts();
    routeCached = bound.isRouteCached();
  }

  /** The exact share would tell a user who may not see all rows how those are spread. */
  synchronized void setScans(@Nullable LargeScans scans, ScanSettings settings) {
    onSpark = scans != null && scans.report().usedCluster();
    double percent = scans == null ? Quorum.WHOLE : scans.report().scannedPercent();
    partial =
        percent == Quorum.WHOLE
            ? null
            : new Partial(secrecy == Secrecy.NONE ? percent : settings.minScannedPercent());
  }

  synchronized @Nullable Partial partial() {
    return partial;
  }

  /** Only the first call counts. */
  synchronized void finish(long rows, @Nullable Throwable thrown) {
    if (elapsedNanos < 0) {
      elapsedNanos = System.nanoTime() - startNanos;
      this.rows = rows;
      failure = thrown == null ? null : Failures.explain(thrown).code();
    }
  }

  synchronized PastQuery toPast() {
    return new PastQuery(
        id,
        startMicros,
        settings.historyLiterals() ? sql : Redaction.withoutLiterals(sql),
        answeredBy == null ? null : answeredBy.label(),
        layouts.stream().map(use -> use.model() + ":" + use.layoutId()).collect(joining(", ")),
        found == PlanCache.Found.PLAN,
        found == PlanCache.Found.PHRASES,
        routeCached,
        hasEnded() ? rows : null,
        execution.counted(Counter.ROWS_SCANNED),
        execution.counted(Counter.FILES_READ),
        execution.counted(Counter.FILES_SKIPPED),
        execution.counted(Counter.ROW_GROUPS_READ),
        execution.counted(Counter.ROW_GROUPS_SKIPPED),
        hasEnded() ? elapsedNanos / 1000 : null,
        failure == null ? null : failure.sqlState(),
        identity == null ? null : identity.user().name(),
        identity == null ? null : identity.owner(),
        secrecy != Secrecy.NONE,
        onSpark ? "spark" : null,
        partial == null ? null : partial.scannedPercent(),
        settings.schema().equals(TableName.DEFAULT_SCHEMA) ? null : settings.schema(),
        settings.timeZone().equals(ZoneOffset.UTC) ? null : settings.timeZone().getId());
  }

  /** An admin gets them all, and anyone else their own. */
  static List<List<@Nullable Object>> rows(
      List<PastQuery> queries, Session session, Privileges privileges) {
    Identity reader = session.identity();
    if (reader == null || privileges.isAdmin()) {
      return queries.stream().map(QueryRecord::row).toList();
    }
    return queries.stream()
        .filter(query -> reader.owner().equals(query.owner()))
        .map(
            query ->
                query.concealed()
                    ? Result.keeping(COLUMNS, row(query), NEVER_CONCEALED::contains)
                    : row(query))
        .toList();
  }

  private static List<@Nullable Object> row(PastQuery query) {
    Long micros = query.elapsedMicros();
    return Result.row(
        query.id(),
        query.startedAt(),
        query.query(),
        query.answeredBy(),
        query.layouts(),
        query.planCached(),
        query.phrasesCached(),
        query.routeCached(),
        query.rowCount(),
        query.rowsScanned(),
        query.filesRead(),
        query.filesSkipped(),
        query.rowGroupsRead(),
        query.rowGroupsSkipped(),
        micros == null ? null : micros / 1e3,
        query.sqlState(),
        query.user(),
        Objects.requireNonNullElse(query.engine(), "local"),
        query.sqlState() != null
            ? null
            : Objects.requireNonNullElse(query.scannedPercent(), Quorum.WHOLE));
  }
}
