package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;
import io.halite.sample.ssb.StarQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "memory",
    description =
        "Build and query SSB in little memory, and check every answer against DuckDB."
            + " Give the heap's size as JAVA_OPTS=-Xmx512m.",
    showDefaultValues = true)
final class MemoryCommand implements Callable<Integer> {
  private static final String GROUPS =
      "SELECT COUNT(*), SUM(revenue % 1000), MAX(facts) FROM (SELECT SUM(lo_revenue) AS revenue,"
          + " COUNT(*) AS facts FROM lineorder GROUP BY lo_orderkey, lo_linenumber) AS g";

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @ParentCommand
  Main parent;

  @Option(names = "--scale", paramLabel = "SCALE", description = "SSB's scale factor.")
  double scale = 10;

  @Option(names = "--limit", paramLabel = "SIZE", description = "The memory_limit.")
  String limit = "512MB";

  @Override
  public Integer call() throws IOException, SQLException {
    try (Engines engines = new Engines(SampleFiles.generate(new Ssb(), scale, parent.data))) {
      SampleFiles.execute(engines.halite, "SET memory_limit = '" + limit.replace("'", "''") + "'");
      parent.out.printf(
          Locale.ROOT,
          "| %s, a heap of %d MiB, memory_limit %s | Seconds |%n|---|--:|%n",
          Suite.SSB.title(scale),
          Runtime.getRuntime().maxMemory() >> 20,
          limit);
      long start = System.nanoTime();
      engines.files.buildModel(engines.halite, "ssb");
      report("Build", (System.nanoTime() - start) / 1e6);
      List<String> thirteen = SsbQueries.standard().values().stream().map(StarQuery::sql).toList();
      double onCube = 0;
      double onSource = 0;
      for (String sql : thirteen) {
        Answer expected = Answer.of(engines.duckdb, sql);
        onCube += check(engines, sql, expected, "index");
        onSource += check(engines, sql, expected, "source");
      }
      report("13 queries on the cube, first run", onCube);
      report("13 queries on the source, first run", onSource);
      Answer groups = Answer.of(engines.duckdb, GROUPS);
      report(
          String.format(Locale.ROOT, "GROUP BY with %,d groups", groups.number(0)),
          check(engines, GROUPS, groups, "source"));
    }
    return ExitCode.OK;
  }

  /** Returns the milliseconds that Halite took. */
  private static double check(Engines engines, String sql, Answer expected, String answeredBy)
      throws SQLException {
    SampleFiles.execute(
        engines.halite, "SET indexes = " + (answeredBy.equals("index") ? "on" : "off"));
    Answer actual = Answer.of(engines.halite, sql);
    Optional<String> difference = actual.differenceInAnyOrder(expected);
    if (difference.isPresent()) {
      throw new IllegalStateException("Wrong answer, " + difference.get() + ": " + sql);
    }
    if (!LastQuery.of(engines.halite).answeredBy().equals(answeredBy)) {
      throw new IllegalStateException("Not answered by " + answeredBy + ": " + sql);
    }
    return actual.milliseconds();
  }

  private void report(String work, double milliseconds) {
    parent.out.printf(Locale.ROOT, "| %s | %.1f |%n", work, milliseconds / 1000);
  }
}
