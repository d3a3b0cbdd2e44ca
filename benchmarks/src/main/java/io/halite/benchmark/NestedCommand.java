package io.halite.benchmark;

import io.halite.benchmark.Report.Measurement;
import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Sums single leaves of nested records, from the source file. A wrong answer ends the run. */
@Command(
    name = "nested",
    description = "Time a sum of one leaf of nested records, beside DuckDB and whole records.",
    showDefaultValues = true)
final class NestedCommand implements Callable<Integer> {
  private static final int RUNS = 9;
  private static final double WARM_UP_MILLISECONDS = 2000;
  private static final int WHOLE_RUNS = 5;
  private static final Pattern BYTES_READ = Pattern.compile("pages: ([\\d,]+) bytes");

  private record Case(String name, String query, String peer) {
    static Case same(String name, String query) {
      return new Case(name, query, query);
    }
  }

  private static final List<Case> CASES =
      List.of(
          Case.same("A leaf of a struct", "SELECT SUM(page.millis) FROM sessions"),
          Case.same(
              "A leaf of a struct that may be NULL", "SELECT SUM(purchase.total) FROM sessions"),
          new Case(
              "A leaf in a list, by UNNEST",
              "SELECT SUM(item.price) FROM sessions, UNNEST(items) AS t(item)",
              "SELECT SUM(item.price) FROM (SELECT UNNEST(items) AS item FROM sessions)"),
          new Case(
              "A leaf in a list, by ARRAY_SUM",
              "SELECT SUM(ARRAY_SUM(items.price)) FROM sessions",
              "SELECT SUM(LIST_SUM([item.price FOR item IN items])) FROM sessions"),
          new Case(
              "A list of numbers, by UNNEST",
              "SELECT SUM(score) FROM sessions, UNNEST(scores) AS t(score)",
              "SELECT SUM(score) FROM (SELECT UNNEST(scores) AS score FROM sessions)"));

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @ParentCommand
  Main parent;

  @Option(
      names = "--scale",
      paramLabel = "SCALE",
      description = "Five million records of 30 leaves for each unit.")
  double scale = 1;

  @Option(names = "--brief", description = "Run each query once.")
  boolean brief;

  @Override
  public Integer call() throws IOException, SQLException {
    Sessions sample = new Sessions();
    SampleFiles files = SampleFiles.generate(sample, scale, parent.data);
    WholeRecords whole =
        WholeRecords.assemble(files.folder().resolve(sample.name()), brief ? 1 : WHOLE_RUNS);
    List<Measurement> measurements = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    try (Engines engines = new Engines(files)) {
      for (Case each : CASES) {
        Measurement times = time(each, engines);
        parent.log.println(times);
        measurements.add(times);
        notes.add(
            String.format(
                Locale.ROOT,
                "- %s: %.1f%% of the bytes, and %.1f times faster than whole records.",
                each.name,
                100.0 * bytesRead(each, engines) / whole.bytes(),
                whole.milliseconds() / times.halite()));
      }
    }
    parent.out.print(Report.markdown(measurements, List.of()));
    parent.out.printf(
        Locale.ROOT,
        "%n- Whole records: %,d bytes in %.0f ms.%n",
        whole.bytes(),
        whole.milliseconds());
    notes.forEach(parent.out::println);
    return ExitCode.OK;
  }

  private Measurement time(Case each, Engines engines) throws SQLException {
    Answer ours = median(engines.halite, each.query);
    Answer theirs = median(engines.duckdb, each.peer);
    ours.differenceInOrder(theirs)
        .ifPresent(
            difference -> {
              throw new IllegalStateException("Wrong answer, " + difference + ": " + each.query);
            });
    return new Measurement(each.name, ours.milliseconds(), theirs.milliseconds());
  }

  private Answer median(Connection engine, String query) throws SQLException {
    for (double spent = 0; !brief && spent < WARM_UP_MILLISECONDS; ) {
      spent += Answer.of(engine, query).milliseconds();
    }
    return Answer.median(engine, query, brief ? 1 : RUNS);
  }

  private static long bytesRead(Case each, Engines engines) throws SQLException {
    for (Object[] line : Answer.of(engines.halite, "EXPLAIN ANALYZE " + each.query).rows()) {
      Matcher bytes = BYTES_READ.matcher(String.valueOf(line[0]));
      if (bytes.find()) {
        return Long.parseLong(bytes.group(1).replace(",", ""));
      }
    }
    throw new IllegalStateException("EXPLAIN ANALYZE shows no bytes for " + each.query);
  }
}
