package io.halite.benchmark;

import static io.halite.sample.SampleFiles.execute;
import static io.halite.sample.SampleFiles.literal;

import com.google.common.math.Quantiles;
import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;
import io.halite.sample.ssb.StarQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Times what it costs to stay current. A wrong answer ends the run. */
@Command(
    name = "freshness",
    description = "Time one more day of SSB, and a month's query among years of daily segments.",
    showDefaultValues = true)
final class FreshnessCommand implements Callable<Integer> {
  private static final int NEW_DAYS = 5;
  private static final int SSB_RUNS = 21;
  private static final int MONTH_WARM_UP = 500;
  private static final int MONTH_RUNS = 101;
  private static final int ROWS_PER_DAY = 1000;
  private static final LocalDate FIRST_DAY = LocalDate.of(2015, 1, 1);

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @ParentCommand
  Main main;

  @Option(names = "--scale", paramLabel = "SCALE", description = "SSB's scale.")
  double scale = 10;

  @Option(names = "--days", paramLabel = "COUNT", description = "Daily files and segments.")
  int days = 3650;

  @Override
  public Integer call() throws IOException, SQLException {
    try (Engines engines = new Engines(SampleFiles.generate(new Ssb(), scale, main.data))) {
      main.out.println("| Work | Result |\n|---|--:|");
      oneMoreDay(engines);
      dailySegments(engines);
    }
    return ExitCode.OK;
  }

  private void oneMoreDay(Engines engines) throws IOException, SQLException {
    Path facts = Files.createDirectory(engines.scratch.resolve("lineorder"));
    try (Stream<Path> originals = Files.list(engines.files.folder().resolve("lineorder"))) {
      for (Path original : originals.toList()) {
        Files.createSymbolicLink(facts.resolve(original.getFileName()), original);
      }
    }
    declare(engines, "lineorder", facts, false);
    long start = System.nanoTime();
    engines.files.buildModel(engines.halite, "ssb");
    double full = (System.nanoTime() - start) / 1e6;
    String title = Suite.SSB.title(scale);
    report(title + ", full build", "%.2f s", full / 1000);

    List<Double> builds = new ArrayList<>();
    List<Double> queries = new ArrayList<>();
    for (int day = 1; day <= NEW_DAYS; day++) {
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
        Answer answer = Answer.median(engines.halite, query.sql(), SSB_RUNS);
        if (day == NEW_DAYS) {
          check(engines, answer, query.sql());
          queries.add(answer.milliseconds());
        }
      }
      builds.add(build(engines, "ssb"));
    }
    double median = Quantiles.median().compute(builds);
    report(
        title + ", build of one more day", "%.0f ms, %.1f%% of that", median, 100 * median / full);
    report(
        title + ", 13 queries with that day unbuilt",
        "%.1f ms, the slowest %.1f ms",
        Report.geometricMean(queries.stream().mapToDouble(time -> time)),
        Collections.max(queries));
  }

  private void dailySegments(Engines engines) throws IOException, SQLException {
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
    declare(engines, "visits", facts, false);
    execute(
        engines.halite,
        "CREATE MODEL daily PARTITION BY seen_on EVERY DAY AS"
            + " SELECT SUM(amount) FROM visits GROUP BY CUBE(region, channel)");
    String title = days + " daily segments";
    report(title + ", build", "%.1f s", build(engines, "daily") / 1000);
    report(title + ", build with nothing to do", "%.0f ms", build(engines, "daily"));
    LocalDate month = FIRST_DAY.plusDays(days / 2).withDayOfMonth(1);
    String query =
        "SELECT region, SUM(amount) FROM visits WHERE seen_on >= DATE '%s' AND seen_on < DATE '%s' GROUP BY region"
            .formatted(month, month.plusMonths(1));
    for (boolean pinned : List.of(false, true)) {
      declare(engines, "visits", facts, pinned);
      Answer.median(engines.halite, query, MONTH_WARM_UP);
      Answer answer = Answer.median(engines.halite, query, MONTH_RUNS);
      if (!LastQuery.of(engines.halite).usedOnlyIndexes()) {
        throw new IllegalStateException("Not answered by an index: " + query);
      }
      check(engines, answer, query);
      String files = pinned ? "pinned" : "listed";
      report(title + ", one month, files " + files, "%.2f ms", answer.milliseconds());
    }
  }

  private static void declare(Engines engines, String table, Path folder, boolean pinned)
      throws SQLException {
    execute(
        engines.halite,
        "CREATE OR REPLACE EXTERNAL TABLE %s STORED AS PARQUET LOCATION %s OPTIONS (pinned '%s')"
            .formatted(table, literal(folder), pinned));
    execute(
        engines.duckdb,
        "CREATE OR REPLACE VIEW " + table + " AS FROM " + literal(folder.resolve("*.parquet")));
  }

  private static double build(Engines engines, String model) throws SQLException {
    return Answer.of(engines.halite, "BUILD MODEL " + model).milliseconds();
  }

  private static void check(Engines engines, Answer answer, String query) throws SQLException {
    Optional<String> difference = answer.differenceInAnyOrder(Answer.of(engines.duckdb, query));
    if (difference.isPresent()) {
      throw new IllegalStateException("Wrong answer, " + difference.get() + ": " + query);
    }
  }

  @FormatMethod
  private void report(String work, @FormatString String format, Object... values) {
    main.out.println("| " + work + " | " + String.format(Locale.ROOT, format, values) + " |");
  }
}
