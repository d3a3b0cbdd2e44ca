package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sums single leaves of nested records, from the source file. */
final class Nested implements Benchmark {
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

  @Override
  public void run(Run run) throws IOException, SQLException {
    Sessions sample = new Sessions();
    SampleFiles files = run.generate(sample, 1);
    WholeRecords whole =
        WholeRecords.assemble(files.folder().resolve(sample.name()), run.repeats(WHOLE_RUNS));
    run.report(Row.of("Assembling whole records", Figure.milliseconds(whole.milliseconds())));
    try (Engines engines = new Engines(files)) {
      for (Case each : CASES) {
        run.report(
            Race.of(engines, each.query, each.peer, "source", run.rounds(40, 1, 5)).row(each.name));
        double share = (double) bytesRead(each, engines) / whole.bytes();
        run.report(Row.of(each.name + ", bytes read", Figure.percent(share)));
      }
    }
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
