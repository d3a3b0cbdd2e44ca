package io.halite.benchmark;

import static io.halite.sample.SampleFiles.execute;
import static io.halite.sample.SampleFiles.literal;

import com.google.common.math.Quantiles;
import io.halite.sample.Answer;
import io.halite.sample.StarQuery;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times what it costs to stay current. */
final class Freshness implements Benchmark {
  private static final int NEW_DAYS = 5;
  private static final int SSB_RUNS = 21;
  private static final int MONTH_WARM_UP = 500;
  private static final int MONTH_RUNS = 101;
  private static final int ROWS_PER_DAY = 1000;
  private static final LocalDate FIRST_DAY = LocalDate.of(2015, 1, 1);

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Ssb(), 10)) {
      oneMoreDay(run, engines);
      dailySegments(run, engines, (int) Math.ceil(run.scaled(3650)));
    }
  }

  private static void oneMoreDay(Run run, Engines engines) throws IOException, SQLException {
    Path facts = Files.createDirectory(engines.scratch.resolve("lineorder"));
    try (Stream<Path> originals = Files.list(engines.files.folder().resolve("lineorder"))) {
      for (Path original : originals.toList()) {
        Files.createSymbolicLink(facts.resolve(original.getFileName()), original);
      }
    }
    engines.declare("lineorder", facts, false);
    report(run, "SSB, 60 million rows, full build", engines.buildModel());

    List<Double> builds = new ArrayList<>();
    List<Double> queries = new ArrayList<>();
    for (int day = 1; day <= run.repeats(NEW_DAYS); day++) {
      execute(
          engines.duckdb,
          String.format(
              Locale.ROOT,
              "COPY (SELECT * REPLACE (%d AS lo_orderdate) FROM lineorder WHERE lo_orderdate = %d)"
                  + " TO %s",
              19980900 + day,
              19970900 + day,
              literal(facts.resolve("day-" + day + ".parquet"))));
      for (StarQuery query : SsbQueries.standard().values()) {
        Answer answer = Answer.median(engines.halite, query.sql(), run.repeats(SSB_RUNS));
        if (day == run.repeats(NEW_DAYS)) {
          Engines.check(answer, Answer.of(engines.duckdb, query.sql()), query);
          queries.add(answer.milliseconds());
        }
      }
      builds.add(engines.time("BUILD MODEL ssb"));
    }
    report(run, "Build of one more day", Quantiles.median().compute(builds));
    report(
        run,
        "13 queries with that day unbuilt",
        Times.geometricMean(queries.stream().mapToDouble(time -> time)));
    report(run, "The slowest of them", Collections.max(queries));
  }

  private static void dailySegments(Run run, Engines engines, int days)
      throws IOException, SQLException {
    Path facts = Files.createDirectory(engines.scratch.resolve("visits"));
    for (int day = 0; day < days; day++) {
      LocalDate date = FIRST_DAY.plusDays(day);
      execute(
          engines.duckdb,
          String.format(
              Locale.ROOT,
              "COPY (SELECT DATE '%s' AS seen_on, 'r' || i %% 10 AS region, 'c' || i %% 7 AS"
                  + " channel, i * %d %% 997 AS amount FROM range(%d) t(i)) TO %s",
              date,
              day + 1,
              ROWS_PER_DAY,
              literal(facts.resolve(date + ".parquet"))));
    }
    engines.declare("visits", facts, false);
    execute(
        engines.halite,
        "CREATE MODEL daily PARTITION BY seen_on EVERY DAY AS"
            + " SELECT SUM(amount) FROM visits GROUP BY CUBE(region, channel)");
    String title = days + " daily segments";
    report(run, title + ", build", engines.time("BUILD MODEL daily"));
    report(run, title + ", build with nothing to do", engines.time("BUILD MODEL daily"));
    LocalDate month = FIRST_DAY.plusDays(days / 2).withDayOfMonth(1);
    String query =
        "SELECT region, SUM(amount) FROM visits WHERE seen_on >= DATE '%s' AND seen_on < DATE '%s' GROUP BY region"
            .formatted(month, month.plusMonths(1));
    for (boolean pinned : List.of(false, true)) {
      engines.declare("visits", facts, pinned);
      engines.median(query, "index", run.repeats(MONTH_WARM_UP));
      Answer answer = engines.median(query, "index", run.repeats(MONTH_RUNS));
      Engines.check(answer, Answer.of(engines.duckdb, query), query);
      String files = pinned ? "pinned" : "listed";
      report(run, title + ", one month, files " + files, answer.milliseconds());
    }
  }

  private static void report(Run run, String work, double milliseconds) {
    run.report(Row.of(work, Figure.milliseconds(milliseconds)));
  }
}
