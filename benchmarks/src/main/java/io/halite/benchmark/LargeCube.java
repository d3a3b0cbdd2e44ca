package io.halite.benchmark;

import io.halite.benchmark.Race.Contestant;
import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import io.halite.sample.StarQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;

/**
 * A cube whose files are four times as large as {@code memory_limit}. DuckDB is routed by hand onto
 * those very files, keeps their footers, and has no limit on its memory.
 */
final class LargeCube implements Benchmark {
  private static final long MEGABYTE = 1_000_000;

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(Workloads.SSB.sample().apply(run), 1)) {
      StarCube cube = StarCube.shared(engines, Workloads.SSB);
      long limit = Math.max(1, cube.summaries().bytes() / 4 / MEGABYTE);
      SampleFiles.execute(engines.halite, "SET memory_limit = '" + limit + "MB'");
      SampleFiles.execute(engines.duckdb, "SET parquet_metadata_cache = true");
      run.report(Row.of("The cube's files", Figure.bytes(cube.summaries().bytes())));

      Contestant<StarQuery> halite = query -> engines.ask(query.sql(), "index");
      Contestant<StarQuery> duckdb =
          query -> Answer.of(engines.duckdb, cube.summaries().route(query));
      NewShapes shapes = new NewShapes(cube, run.random());
      run.report(race(run, shapes, halite, duckdb).row("New shapes, over all cuboids").atLeast(2));
      Map<String, Times> dashboard =
          Race.of(run.rounds(50, 5, 15), round -> cube.dashboard(run.random()), halite, duckdb);
      run.report(
          Times.mean(dashboard.values()).row(dashboard.size() + " dashboard queries").atLeast(2));
      Contestant<StarQuery> commented = query -> engines.ask("/* */ " + query.sql(), "index");
      run.report(race(run, shapes, commented, duckdb).row("New shapes, with no phrase reused"));
    }
  }

  private static Times race(
      Run run, NewShapes shapes, Contestant<StarQuery> halite, Contestant<StarQuery> duckdb)
      throws IOException, SQLException {
    Race.Rounds rounds = run.rounds(9_900, 100, 500);
    return Times.mean(
        Race.of(rounds, round -> Map.of("shape " + round, shapes.next()), halite, duckdb).values());
  }
}
