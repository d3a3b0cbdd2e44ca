package io.halite.benchmark;

import io.halite.benchmark.Race.Contestant;
import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import io.halite.sample.StarQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** One client's queries, on a built cube and on its source. */
record CubeQueries(Run run, Engines engines, StarCube cube, NewShapes shapes) {
  void race(double speedup) throws IOException, SQLException {
    Times onCube = run.wants("cube") ? dashboardOnCube() : null;
    if (run.wants("arrow")) {
      dashboardAsArrow();
    }
    if (run.wants("ad-hoc")) {
      newShapes();
    }
    Times onSource = run.wants("source") ? dashboardOnSource() : null;
    if (onCube != null && onSource != null) {
      Row row =
          Row.times("The cube against DuckDB on the source", onCube.halite(), onSource.duckdb());
      run.report(speedup > 0 ? row.atLeast(speedup) : row);
    }
  }

  private Times dashboardOnCube() throws IOException, SQLException {
    Map<String, Times> times =
        Race.of(run.rounds(190, 10, 50), this::dashboard, halite("index"), this::routed);
    Times mean = run.logged("cube", times);
    run.report(mean.row(times.size() + " dashboard queries on the cube").atLeast(8));
    Map.Entry<String, Times> worst = Times.worst(times);
    run.report(worst.getValue().row("The worst of them, " + worst.getKey()).atLeast(3));
    return mean;
  }

  private void dashboardAsArrow() throws IOException, SQLException {
    try (BufferAllocator allocator = new RootAllocator()) {
      Map<String, Times> times =
          Race.of(
              run.rounds(190, 10, 20),
              this::dashboard,
              query -> ArrowAnswers.of(engines.database, allocator, query.sql()),
              query -> ArrowAnswers.of(engines.duckdb, allocator, cube.summaries().route(query)));
      run.report(Times.mean(times.values()).row("The dashboard on the cube, as Arrow"));
    }
  }

  private void newShapes() throws IOException, SQLException {
    Times known = shapes.race(run.rounds(9_900, 100, 500), halite("index"), this::routed);
    run.report(known.row("Queries of new shapes on the cube").atLeast(1));
    Contestant<StarQuery> commented = query -> engines.ask("/* */ " + query.sql(), "index");
    Times parsed = shapes.race(run.rounds(4_900, 100, 300), commented, this::routed);
    run.report(parsed.row("The same, with no phrase reused"));
  }

  private Times dashboardOnSource() throws IOException, SQLException {
    SampleFiles.execute(engines.halite, "SET indexes = off");
    Map<String, Times> times =
        Race.of(
            run.rounds(1, 1, 3),
            this::dashboard,
            halite("source"),
            query -> Answer.of(engines.duckdb, query.sql()));
    SampleFiles.execute(engines.halite, "SET indexes = on");
    Times mean = run.logged("source", times);
    run.report(mean.row("The dashboard on the source").atLeast(1));
    return mean;
  }

  private Map<String, StarQuery> dashboard(int round) {
    return cube.dashboard(run.random());
  }

  private Contestant<StarQuery> halite(String answeredBy) {
    return query -> engines.ask(query.sql(), answeredBy);
  }

  private Answer routed(StarQuery query) throws SQLException {
    return Answer.of(engines.duckdb, cube.summaries().route(query));
  }
}
