package io.halite.benchmark;

import static io.halite.sample.SampleFiles.execute;

import io.halite.benchmark.Race.Contestant;
import io.halite.sample.Answer;
import io.halite.sample.StarQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;

/**
 * A cube whose files are four times as large as {@code memory_limit}. DuckDB is routed by hand onto
 * those very files, keeps their footers, and has no limit on its memory.
 */
final class LargeCube {
  private static final long KILOBYTE = 1000;
  private static final long LEAST_KILOBYTES = 1000;

  private LargeCube() {}

  static void race(Run run, Engines engines, StarCube cube, NewShapes shapes)
      throws IOException, SQLException {
    SummaryTables files = new SummaryTables(engines, cube.workload().star());
    long limit = Math.max(LEAST_KILOBYTES, files.bytes() / 4 / KILOBYTE);
    execute(engines.halite, "SET memory_limit = '" + limit + "KB'");
    execute(engines.duckdb, "SET parquet_metadata_cache = true");
    Contestant<StarQuery> halite = query -> engines.ask(query.sql(), "index");
    Contestant<StarQuery> duckdb = query -> Answer.of(engines.duckdb, files.route(query));

    Times newShapes = shapes.race(run.rounds(4_900, 100, 300), halite, duckdb);
    run.report(newShapes.row("New shapes, in " + Figure.bytes(limit * KILOBYTE)).atLeast(2));
    Map<String, Times> dashboard =
        Race.of(run.rounds(50, 5, 15), round -> cube.dashboard(run.random()), halite, duckdb);
    run.report(run.logged("memory", dashboard).row("The dashboard, in that memory").atLeast(2));
    execute(engines.halite, "SET memory_limit = DEFAULT");
    execute(engines.duckdb, "RESET parquet_metadata_cache");
  }
}
