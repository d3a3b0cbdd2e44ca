package io.halite.session;

import com.google.common.collect.Iterables;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.pipeline.Profile;
import io.halite.engine.tablet.LargeScans;
import io.halite.engine.tablet.Quorum;
import io.halite.engine.tablet.ScanReport;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.planner.AnsweredBy;
import io.halite.planner.BoundQuery;
import io.halite.planner.advise.Advice;
import io.halite.session.result.Columns;
import io.halite.session.result.Partial;
import io.halite.session.result.Result;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.statement.Statement.Explain;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** EXPLAIN gives a row per line. With ANALYZE it runs the query, and keeps only the counts. */
final class ExplainCommand {
  static final List<Column> COLUMNS = List.of(Columns.text("plan"));

  private ExplainCommand() {}

  static Result run(Request request, Queries queries, Explain statement) {
    try (Lease lease = request.catalog().lease()) {
      CatalogVersion version = lease.version();
      AnalyzedQuery query = queries.analyze(statement.query(), version);
      Secrecy secrecy = queries.secrecy(query, version);
      Attempts attempts = new Attempts(request, version);
      Supplier<List<String>> attempt =
          () -> {
            BoundQuery bound =
                attempts.note(queries.bindAfresh(query, version, request.settings().indexes()));
            List<String> lines =
                statement.analyze() ? analyze(request, bound) : foresee(request, bound);
            if (secrecy != Secrecy.NONE) {
              return withoutPlan(lines, statement.analyze());
            }
            boolean improvable =
                request.settings().indexes() && bound.answeredBy() != AnsweredBy.INDEX;
            return improvable
                ? withAdvice(lines, AdviseCommand.hints(request, queries, query, version))
                : lines;
          };
      return secrecy.run(
          () -> Result.of(COLUMNS, attempts.run(attempt).stream().map(List::of).toList()));
    }
  }

  /** Each statement follows the reasons for its block, or else those for the last. */
  private static List<String> withAdvice(List<String> lines, List<Advice> advice) {
    List<String> told = new ArrayList<>(lines.subList(0, 1));
    int plan = lines.indexOf("Plan:");
    int block = -1;
    for (int i = 1; i <= plan; i++) {
      if (!lines.get(i).startsWith(" ")) {
        for (Advice each : advice) {
          if (each.block() < 0 ? i == plan : each.block() == block) {
            told.add((each.block() < 0 ? "Advice: " : "  advice: ") + each.statement());
          }
        }
        block++;
      }
      told.add(lines.get(i));
    }
    told.addAll(lines.subList(plan + 1, lines.size()));
    return told;
  }

  /**
   * A plan names hidden columns and models, and its counts and its order of joins tell of hidden
   * rows.
   */
  private static List<String> withoutPlan(List<String> lines, boolean analyzed) {
    List<String> told =
        new ArrayList<>(
            List.of(
                lines.get(0),
                "Plan: withheld, since it would show what you have not been granted"));
    if (analyzed) {
      told.add(Iterables.getLast(lines));
    }
    return told;
  }

  private static List<String> foresee(Request request, BoundQuery bound) {
    LargeScans scans = ScanRun.of(request, bound);
    if (scans == null) {
      return bound.explain(operator -> "");
    }
    scans.foresee(request.execution());
    return bound.explain(scans.report()::note);
  }

  private static List<String> analyze(Request request, BoundQuery bound) {
    LargeScans scans = ScanRun.of(request, bound);
    ScanReport report = scans == null ? new ScanReport() : scans.report();
    Execution execution = request.execution();
    Profile profile = new Profile();
    long planned = System.nanoTime();
    long rows = 0;
    try (Cursor<Batch> batches =
        scans == null
            ? PlanRunner.open(bound.plan(), execution, profile)
            : scans.open(execution, profile)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        rows += batch.size();
      }
    }
    long ran = System.nanoTime();
    List<String> lines =
        new ArrayList<>(
            bound.explain(
                operator ->
                    (report.note(operator)
                            + "  "
                            + measure(profile.rows(operator), profile.nanos(operator)))
                        .strip()));
    lines.add(
        String.format(
            Locale.ROOT,
            "Scanned: %,d rows; files: %,d read, %,d skipped; row groups: %,d read, %,d skipped;"
                + " pages: %,d bytes",
            execution.counted(Counter.ROWS_SCANNED),
            execution.counted(Counter.FILES_READ),
            execution.counted(Counter.FILES_SKIPPED),
            execution.counted(Counter.ROW_GROUPS_READ),
            execution.counted(Counter.ROW_GROUPS_SKIPPED),
            execution.counted(Counter.BYTES_READ)));
    lines.addAll(SkipReport.lines(execution));
    if (report.scannedPercent() < Quorum.WHOLE) {
      lines.add(new Partial(report.scannedPercent()).message());
    }
    lines.add(
        String.format(
            Locale.ROOT,
            "Planning: %.3f ms",
            Columns.milliseconds(planned - request.startNanos())));
    lines.add("Result: " + measure(rows, ran - planned));
    return lines;
  }

  private static String measure(long rows, long nanos) {
    return String.format(
        Locale.ROOT,
        "%,d %s, %.3f ms",
        rows,
        rows == 1 ? "row" : "rows",
        Columns.milliseconds(nanos));
  }
}
