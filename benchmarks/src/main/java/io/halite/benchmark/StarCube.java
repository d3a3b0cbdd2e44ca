package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.StarQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A workload's cuboids in both engines: as Halite's model, and as DuckDB's summary tables. */
record StarCube(
    Workload workload,
    List<List<String>> cuboids,
    SummaryTables summaries,
    Literals literals,
    Times buildTimes) {
  static StarCube build(Engines engines, Workload workload) throws IOException, SQLException {
    double ours = engines.buildModel();
    List<List<String>> cuboids =
        Answer.of(engines.halite, "SELECT dimensions FROM sys.layouts ORDER BY layout_id")
            .rows()
            .stream()
            .map(row -> StarQuery.columnsIn(String.valueOf(row[0])))
            .toList();
    long start = System.nanoTime();
    SummaryTables summaries =
        new SummaryTables(engines.duckdb, workload.star(), cuboids, engines.scratch);
    Times times = new Times(ours, Engines.millisecondsSince(start));
    List<String> dimensions = cuboids.stream().flatMap(List::stream).distinct().toList();
    Literals literals = new Literals(workload.star(), dimensions, engines.duckdb, summaries::route);
    return new StarCube(workload, cuboids, summaries, literals, times);
  }

  /** The dashboard's queries by name, with fresh literals. */
  Map<String, StarQuery> dashboard(Random random) {
    return workload.dashboard().apply(literals, random);
  }
}
