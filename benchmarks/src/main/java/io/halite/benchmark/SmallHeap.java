package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import io.halite.sample.StarQuery;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;
import java.io.IOException;
import java.sql.SQLException;

/** Builds and queries SSB in little memory. DuckDB has no such limit, and only checks answers. */
final class SmallHeap implements Benchmark {
  private static final String GROUPS =
      "SELECT COUNT(*), SUM(revenue % 1000), MAX(facts) FROM (SELECT SUM(lo_revenue) AS revenue,"
          + " COUNT(*) AS facts FROM lineorder GROUP BY lo_orderkey, lo_linenumber) AS g";

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Ssb(), 10)) {
      SampleFiles.execute(engines.halite, "SET memory_limit = '512MB'");
      report(run, "Build", engines.buildModel());
      double onCube = 0;
      double onSource = 0;
      for (StarQuery query : SsbQueries.standard().values()) {
        Answer expected = Answer.of(engines.duckdb, query.sql());
        onCube += time(engines, query.sql(), expected, "index");
        onSource += time(engines, query.sql(), expected, "source");
      }
      report(run, "All 13 queries on the cube, cold", onCube);
      report(run, "All 13 queries on the source, cold", onSource);
      report(
          run,
          "GROUP BY with a group for each row",
          time(engines, GROUPS, Answer.of(engines.duckdb, GROUPS), "source"));
    }
  }

  private static double time(Engines engines, String sql, Answer expected, String answeredBy)
      throws SQLException {
    SampleFiles.execute(
        engines.halite, "SET indexes = " + (answeredBy.equals("index") ? "on" : "off"));
    Answer actual = engines.ask(sql, answeredBy);
    Engines.check(actual, expected, sql);
    return actual.milliseconds();
  }

  private static void report(Run run, String work, double milliseconds) {
    run.report(Row.of(work, Figure.milliseconds(milliseconds)));
  }
}
