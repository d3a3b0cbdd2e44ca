package io.halite.benchmark;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.halite.benchmark.Report.Measurement;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Fetches whole rows by their ids, each drawn afresh. A wrong answer ends the run. */
@Command(
    name = "lookup",
    description = "Time the lookup of one random id beside DuckDB, with and without an index.",
    showDefaultValues = true)
final class LookupCommand implements Callable<Integer> {
  private static final int WARM_UP_LOOKUPS = 1000;
  private static final int TIMED_LOOKUPS = 31;
  private static final int SCANS = 7;
  private static final String MODEL =
      """
      {"name": "by_id", "fact": "payments", "indexes": [
        {"columns": ["id", "paid_at", "account", "method", "amount"], "sort_by": ["id"]}]}
      """;

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @ParentCommand
  Main parent;

  @Option(
      names = "--scale",
      paramLabel = "SCALE",
      description = "Sixty million rows in 500 files for each unit.")
  double scale = 1;

  @Option(names = "--brief", description = "Make few lookups.")
  boolean brief;

  private final List<Measurement> measurements = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  @Override
  public Integer call() throws IOException, SQLException {
    Random random = new Random(parent.seed);
    try (Engines engines = new Engines(SampleFiles.generate(new Payments(), scale, parent.data))) {
      race("no index", engines, random, "source", 2, SCANS);
      bloomIndex(engines, random);
      tableIndex(engines, random);
    }
    parent.out.print(Report.markdown(measurements, List.of()));
    notes.forEach(note -> parent.out.println("- " + note));
    return ExitCode.OK;
  }

  private void bloomIndex(Engines engines, Random random) throws SQLException {
    create(
        engines,
        "Bloom index",
        "CREATE INDEX by_id ON payments USING BLOOM (id)",
        "sys.bloom_indexes");
    race("Bloom index, the first lookups", engines, random, "source", 0, SCANS);
    race("Bloom index", engines, random, "source", WARM_UP_LOOKUPS, TIMED_LOOKUPS);
    SampleFiles.execute(engines.halite, "DROP INDEX by_id");
  }

  private void tableIndex(Engines engines, Random random) throws IOException, SQLException {
    Path model = Files.writeString(engines.scratch.resolve("by_id.json"), MODEL);
    SampleFiles.execute(engines.halite, "CREATE MODEL FROM " + SampleFiles.literal(model));
    create(engines, "table index", "BUILD MODEL by_id", "sys.layouts");
    race("table index, the first lookups", engines, random, "index", 0, SCANS);
    race("table index", engines, random, "index", WARM_UP_LOOKUPS, TIMED_LOOKUPS);
    time(
        "table index, one after another",
        engines,
        List.of(queries(engines, random, brief ? 1 : TIMED_LOOKUPS)),
        "index");
    String location =
        Answer.of(engines.halite, "SELECT location FROM sys.tables WHERE table_name = 'payments'")
            .rows()
            .get(0)[0]
            .toString();
    SampleFiles.execute(
        engines.halite,
        "CREATE OR REPLACE EXTERNAL TABLE payments STORED AS PARQUET LOCATION "
            + SampleFiles.literal(Path.of(location))
            + " OPTIONS (pinned 'true')");
    race("table index, pinned file list", engines, random, "index", WARM_UP_LOOKUPS, TIMED_LOOKUPS);
  }

  /**
   * Runs the statement that builds an index, and notes its time and the size that a table gives.
   */
  private void create(Engines engines, String name, String statement, String listing)
      throws SQLException {
    long started = System.nanoTime();
    SampleFiles.execute(engines.halite, statement);
    double seconds = (System.nanoTime() - started) / 1e9;
    long bytes = Answer.of(engines.halite, "SELECT bytes FROM " + listing).number(0);
    notes.add(
        String.format(
            Locale.ROOT,
            "The %s took %.1f s to build, and has %.0f MB.",
            name,
            seconds,
            bytes / 1e6));
  }

  /** Warms Halite up, and then has the engines take turns. Gives each one's median. */
  private void race(
      String name, Engines engines, Random random, String answeredBy, int warmUp, int timed)
      throws SQLException {
    for (String query : queries(engines, random, brief ? 0 : warmUp)) {
      if (Answer.of(engines.halite, query).rows().isEmpty()) {
        throw new IllegalStateException("No row: " + query);
      }
    }
    time(
        name, engines, Lists.partition(queries(engines, random, brief ? 1 : timed), 1), answeredBy);
  }

  /** DuckDB runs all the queries of a turn, and then Halite does. */
  private void time(String name, Engines engines, List<List<String>> turns, String answeredBy)
      throws SQLException {
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    for (List<String> turn : turns) {
      Queue<Answer> answers = new ArrayDeque<>();
      for (String query : turn) {
        answers.add(Answer.of(engines.duckdb, query));
      }
      for (String query : turn) {
        Answer expected = answers.remove();
        Answer answer = Answer.of(engines.halite, query);
        if (expected.rows().isEmpty() || answer.differenceInAnyOrder(expected).isPresent()) {
          throw new IllegalStateException("Wrong answer: " + query);
        }
        if (!LastQuery.of(engines.halite).answeredBy().equals(answeredBy)) {
          throw new IllegalStateException("Not answered by " + answeredBy + ": " + query);
        }
        ours.add(answer.milliseconds());
        theirs.add(expected.milliseconds());
      }
    }
    Measurement measurement =
        new Measurement(
            "One id in " + Payments.files(scale) + " files, " + name,
            Quantiles.median().compute(ours),
            Quantiles.median().compute(theirs));
    parent.log.println(measurement);
    measurements.add(measurement);
  }

  private List<String> queries(Engines engines, Random random, int count) throws SQLException {
    List<Long> rows =
        random.longs(count, 0, (long) Payments.files(scale) * Payments.FILE_ROWS).boxed().toList();
    return Answer.of(
            engines.duckdb, "SELECT " + Payments.ID + " FROM unnest(" + rows + "::BIGINT[]) r(x)")
        .rows()
        .stream()
        .map(id -> "SELECT * FROM payments WHERE id = " + id[0])
        .toList();
  }
}
