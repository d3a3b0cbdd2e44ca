package io.halite.benchmark;

import static io.halite.sample.SampleFiles.execute;
import static io.halite.sample.SampleFiles.literal;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.Quantiles;
import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Times scans of one large text file. A wrong answer ends the run. */
@Command(
    name = "csv",
    description = "Time scans of a CSV file and of a JSON lines file.",
    showDefaultValues = true)
final class CsvCommand implements Callable<Integer> {
  private static final int RUNS = 3;

  /** A JSON row is twice as long, and slower to read. */
  private static final int JSON_PART = 5;

  /** A third of the notes need quotes, and some of those have a line break. */
  private static final String ROWS =
      """
      SELECT *, CASE WHEN account % 30 = 0 THEN 'Called back,' || chr(10) || 'said "fine" about page ' || page
        WHEN account % 3 = 0 THEN 'Came from a search, looked at page ' || page
        ELSE 'Went straight to page ' || page END AS note FROM visits\
      """;

  private static final String TYPES =
      "{day: 'DATE', channel: 'VARCHAR', visitor: 'BIGINT', account: 'BIGINT', login: 'VARCHAR',"
          + " page: 'BIGINT', wait: 'DOUBLE', amount: 'DOUBLE', note: 'VARCHAR'}";

  private static final String ONE_COLUMN = "SELECT SUM(account) FROM lines";

  private static final Map<String, String> QUERIES =
      ImmutableMap.of(
          "1 column",
          ONE_COLUMN,
          "filter and GROUP BY on 3",
          "SELECT channel, SUM(amount), COUNT(*) FROM lines WHERE day >= DATE '2025-04-01' GROUP BY"
              + " channel",
          "all 9",
          "SELECT MAX(day), MIN(channel), MAX(visitor), SUM(account), MAX(login), SUM(page),"
              + " AVG(wait), SUM(amount), SUM(LENGTH(note)) FROM lines");

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @ParentCommand
  Main main;

  @Option(
      names = "--scale",
      paramLabel = "SCALE",
      description = "Ten million rows, or 1 GB, for each unit.")
  double scale = 1;

  @Override
  public Integer call() throws IOException, SQLException {
    try (Engines engines = new Engines(SampleFiles.generate(new Visits(), scale, main.data))) {
      main.out.println("| Work | Halite | DuckDB | DuckDB ÷ Halite |\n|---|--:|--:|--:|");
      race(
          engines,
          "csv",
          ROWS,
          "header = true, auto_detect = false, delim = ',', quote = '\"', escape = '\"'");
      race(
          engines,
          "json",
          ROWS + " WHERE account % " + JSON_PART + " = 0",
          "format = 'newline_delimited'");
    }
    return ExitCode.OK;
  }

  /** DuckDB is told the format and the types, so that its time has no detection in it. */
  private void race(Engines engines, String format, String rows, String options)
      throws IOException, SQLException {
    Path file = engines.scratch.resolve("lines." + format);
    execute(engines.duckdb, "COPY (" + rows + ") TO " + literal(file));
    execute(
        engines.duckdb,
        "CREATE OR REPLACE VIEW lines AS FROM read_%s(%s, columns = %s, %s)"
            .formatted(format, literal(file), TYPES, options));
    String title =
        String.format(
            Locale.ROOT, "%s of %,.0f MB", format.toUpperCase(Locale.ROOT), Files.size(file) / 1e6);
    long start = System.nanoTime();
    execute(
        engines.halite,
        "CREATE OR REPLACE EXTERNAL TABLE lines STORED AS "
            + format
            + " LOCATION "
            + literal(file));
    main.out.printf(
        Locale.ROOT,
        "| %s, infer types from every row | %.2f s | | |%n",
        title,
        (System.nanoTime() - start) / 1e9);
    for (Map.Entry<String, String> query : QUERIES.entrySet()) {
      time(engines, title + ", " + query.getKey(), query.getValue(), null);
    }
    time(engines, title + ", 1 column, first scan after a change", ONE_COLUMN, file);
    Files.delete(file);
  }

  /** A new time makes {@code touched} another version, of which Halite remembers nothing. */
  private void time(Engines engines, String title, String query, @Nullable Path touched)
      throws IOException, SQLException {
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      if (touched != null) {
        Files.setLastModifiedTime(touched, FileTime.from(Instant.now()));
      }
      Answer expected = Answer.of(engines.duckdb, query);
      Answer answer = Answer.of(engines.halite, query);
      Optional<String> difference = answer.differenceInAnyOrder(expected);
      if (difference.isPresent()) {
        throw new IllegalStateException("Wrong answer, " + difference.get() + ": " + query);
      }
      ours.add(answer.milliseconds() / 1000);
      theirs.add(expected.milliseconds() / 1000);
    }
    double halite = Quantiles.median().compute(ours);
    double duckdb = Quantiles.median().compute(theirs);
    main.out.printf(
        Locale.ROOT, "| %s | %.2f s | %.2f s | %.2f |%n", title, halite, duckdb, duckdb / halite);
  }
}
