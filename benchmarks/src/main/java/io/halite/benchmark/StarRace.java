package io.halite.benchmark;

import io.halite.sample.Answer;
import java.io.IOException;
import java.sql.SQLException;

/**
 * Everything that a user waits for, on one workload at one size.
 *
 * @param speedup the target for the cube against DuckDB on the source files, or 0 for none
 */
record StarRace(Workload workload, double scale, double speedup) implements Benchmark {
  private static final int FETCHED_ROWS = 5_000_000;

  /** About 1 GB of the widest facts. */
  private static final int CSV_ROWS = 8_000_000;

  static StarRace small(Workload workload) {
    return new StarRace(workload, 1, 0);
  }

  static StarRace large(Workload workload, double speedup) {
    return new StarRace(workload, workload.largeScale(), speedup);
  }

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(workload.sample().apply(run), scale)) {
      StarCube cube = build(run, engines);
      NewShapes shapes = new NewShapes(cube, run.random());
      new CubeQueries(run, engines, cube, shapes).race(speedup);
      if (run.wants("memory")) {
        LargeCube.race(run, engines, cube, shapes);
      }
      if (run.wants("startup")) {
        StartUp.measure(run, engines, cube);
      }
      if (run.wants("clients")) {
        Clients.race(run, engines, cube);
      }
      if (run.wants("distinct")) {
        DistinctIds.race(run, engines, workload);
      }
      if (run.wants("fetch")) {
        new Fetch(engines, facts(FETCHED_ROWS)).race(run);
      }
      if (run.wants("csv")) {
        TextFiles.CSV.raceExport(run, engines, facts(CSV_ROWS));
      }
    }
  }

  private StarCube build(Run run, Engines engines) throws IOException, SQLException {
    StarCube cube = StarCube.build(engines, workload);
    run.report(cube.buildTimes().row("Build " + cube.cuboids().size() + " cuboids").atLeast(5));
    run.report(
        Row.costs(
                "Their size",
                Figure.bytes(engines.bytesOnDisk()),
                Figure.bytes(cube.summaries().bytes()))
            .atLeast(1));
    Engines.check(
        Answer.of(engines.halite, "SELECT SUM(row_count) FROM sys.layouts"),
        Answer.of(engines.duckdb, "SELECT " + cube.summaries().rows()),
        "the rows of all cuboids");
    return cube;
  }

  private String facts(int most) {
    return "SELECT * FROM " + workload.star().fact() + " LIMIT " + most;
  }
}
