package io.halite.benchmark;

import static io.halite.sample.SampleFiles.execute;
import static io.halite.sample.SampleFiles.literal;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.halite.benchmark.Race.Rounds;
import io.halite.sample.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Times scans of one large text file.
 *
 * @param options what DuckDB is told besides the types, so that its time has no detection in it
 * @param least the target for each scan's ratio, or 0 for none
 */
record TextFiles(String format, String rows, String options, double least) implements Benchmark {
  /** A third of the notes need quotes, and some of those have a line break. */
  private static final String ROWS =
      """
      SELECT *, CASE WHEN account % 30 = 0 THEN 'Called back,' || chr(10) || 'said "fine" about page ' || page
        WHEN account % 3 = 0 THEN 'Came from a search, looked at page ' || page
        ELSE 'Went straight to page ' || page END AS note FROM visits\
      """;

  /** A quarter of a query's rows, with a name in each login. Seven in eight are not ASCII. */
  private static final String WITH_ACCENTS =
      """
      SELECT * REPLACE (['José', 'Müller', 'Łukasz', 'François', 'Zoë', 'Smith', '田中', 'Nuñez']
        [1 + account // 4 % 8] || account AS login) FROM (ROWS) WHERE account % 4 = 0\
      """;

  private static final String ONE_COLUMN = "SELECT SUM(account) FROM lines";
  private static final String ALL_COLUMNS =
      "SELECT MAX(day), MIN(channel), MAX(visitor), SUM(account), MAX(login), SUM(page),"
          + " AVG(wait), SUM(amount), SUM(LENGTH(note)) FROM lines";

  private static final Map<String, String> QUERIES =
      ImmutableMap.of(
          "Sum of 1 column",
          ONE_COLUMN,
          "Filter and GROUP BY on 3 columns",
          "SELECT channel, SUM(amount), COUNT(*) FROM lines WHERE day >= DATE '2025-04-01' GROUP BY"
              + " channel",
          "Aggregates of all 9",
          ALL_COLUMNS);

  static final TextFiles CSV =
      new TextFiles(
          "csv",
          ROWS,
          "header = true, auto_detect = false, delim = ',', quote = '\"', escape = '\"'",
          1 / 1.5);

  /** A JSON row is twice as long, and slower to read, so there are fewer. */
  static final TextFiles JSON =
      new TextFiles("json", ROWS + " WHERE account % 5 = 0", "format = 'newline_delimited'", 0);

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Visits(), 1)) {
      Path file = write(engines, rows);
      double inference = declare(engines, file);
      run.report(Row.of("Infer types from every row, once", Figure.milliseconds(inference)));
      Rounds rounds = run.rounds(0, 0, 3);
      for (Map.Entry<String, String> query : QUERIES.entrySet()) {
        report(run, query.getKey(), Race.of(engines, query.getValue(), "source", rounds));
      }
      Map<String, Times> afterChange =
          Race.of(
              rounds,
              round -> Map.of("", ONE_COLUMN),
              sql -> {
                // A new time makes the file another version, of which Halite remembers nothing.
                Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
                return engines.ask(sql, "source");
              },
              sql -> Answer.of(engines.duckdb, sql));
      report(run, "Sum of 1 column, first scan after a change", Times.mean(afterChange.values()));
      declare(engines, write(engines, WITH_ACCENTS.replace("ROWS", rows)));
      report(
          run,
          "Sum of 1 column, in a quarter of the rows with accents",
          Race.of(engines, ONE_COLUMN, "source", rounds));
      report(run, "Aggregates of all 9 of those", Race.of(engines, ALL_COLUMNS, "source", rounds));
    }
  }

  /** Scans of the first column and of all of them, in a file of the rows of any query. */
  void raceExport(Run run, Engines engines, String query) throws IOException, SQLException {
    Path file = write(engines, query);
    declare(engines, file);
    List<String> maxima =
        Answer.of(engines.duckdb, "DESCRIBE lines").rows().stream()
            .map(column -> "MAX(" + column[0] + ")")
            .toList();
    Rounds rounds = run.rounds(0, 0, 3);
    report(
        run,
        "Scan 1 column of " + Figure.bytes(Files.size(file)) + " of facts as CSV",
        Race.of(engines, "SELECT " + maxima.get(0) + " FROM lines", "source", rounds));
    report(
        run,
        "Scan all " + maxima.size(),
        Race.of(engines, "SELECT " + String.join(", ", maxima) + " FROM lines", "source", rounds));
  }

  private Path write(Engines engines, String query) throws SQLException {
    Path file = engines.scratch.resolve("lines." + format);
    execute(engines.duckdb, "COPY (" + query + ") TO " + literal(file));
    return file;
  }

  /** Each engine infers the types once. Returns the milliseconds that Halite takes. */
  private double declare(Engines engines, Path file) throws SQLException {
    String types =
        Answer.of(engines.duckdb, "DESCRIBE FROM " + literal(file)).rows().stream()
            .map(column -> column[0] + ": '" + column[1] + "'")
            .collect(joining(", ", "{", "}"));
    execute(
        engines.duckdb,
        "CREATE OR REPLACE VIEW lines AS FROM read_%s(%s, columns = %s, %s)"
            .formatted(format, literal(file), types, options));
    return engines.time(
        "CREATE OR REPLACE EXTERNAL TABLE lines STORED AS "
            + format
            + " LOCATION "
            + literal(file));
  }

  private void report(Run run, String work, Times times) {
    run.report(least > 0 ? times.row(work).atLeast(least) : times.row(work));
  }
}
