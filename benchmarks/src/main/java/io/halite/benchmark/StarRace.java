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

/**
 * The build of a workload's cube, and its queries on the cube and on the source.
 *
 * @param speedup the target for the cube against DuckDB on the source files, or 0 for none
 */
record StarRace(Workload workload, double scale, double speedup) implements Benchmark {
  StarRace(Workload workload, double scale) {
    this(workload, scale, 0);
  }

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(workload.sample().apply(run), scale)) {
      StarCube cube = StarCube.build(engines, workload);
      String cuboids = cube.cuboids().size() + " cuboids";
      run.report(cube.buildTimes().row("Build " + cuboids).atLeast(5));
      run.report(
          Row.costs(
                  "Their size",
                  Figure.bytes(engines.bytesOnDisk()),
                  Figure.bytes(cube.summaries().bytes()))
              .atLeast(1));
      checkRowCounts(engines, cube);
      new Queries(run, engines, cube).race(speedup);
    }
  }

  private static void checkRowCounts(Engines engines, StarCube cube) throws SQLException {
    Engines.check(
        Answer.of(engines.halite, "SELECT SUM(row_count) FROM sys.layouts"),
        Answer.of(engines.duckdb, "SELECT " + cube.summaries().rows()),
        "the rows of all cuboids");
  }

  private record Queries(Run run, Engines engines, StarCube cube) {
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
      Times mean = logged("cube", times);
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
      NewShapes shapes = new NewShapes(cube, run.random());
      Map<String, Times> times =
          Race.of(
              run.rounds(9_900, 100, 500),
              round -> Map.of("shape " + round, shapes.next()),
              halite("index"),
              this::routed);
      run.report(Times.mean(times.values()).row("Queries of new shapes on the cube").atLeast(1));
    }

    private Times dashboardOnSource() throws IOException, SQLException {
      SampleFiles.execute(engines.halite, "SET indexes = off");
      Map<String, Times> times =
          Race.of(
              run.rounds(1, 1, 3),
              this::dashboard,
              halite("source"),
              query -> Answer.of(engines.duckdb, query.sql()));
      Times mean = logged("source", times);
      run.report(mean.row("The dashboard on the source").atLeast(1));
      return mean;
    }

    private Times logged(String part, Map<String, Times> times) {
      times.forEach((name, each) -> run.log().accept("  " + each.row(part + " " + name)));
      return Times.mean(times.values());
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
}
