package io.halite.benchmark;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import io.halite.Halite;
import io.halite.benchmark.Report.Measurement;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.SsbQueries;
import io.halite.sample.ssb.StarQuery;
import java.io.IOException;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The build and the queries of the Star Schema Benchmark. A wrong answer ends the race. */
final class SsbRace {
  private record Rounds(int warmUp, int timed) {}

  private static final Rounds CUBE = new Rounds(200, 50);
  private static final Rounds NEW_SHAPES = new Rounds(10_000, 500);
  private static final Rounds SOURCE = new Rounds(2, 3);
  private static final Rounds BRIEF = new Rounds(0, 2);

  private interface Contestant {
    Answer ask(StarQuery query) throws IOException, SQLException;
  }

  private final Engines engines;
  private final String title;
  private final Random random;
  private final boolean brief;
  private final PrintStream log;
  private final List<Measurement> measurements = new ArrayList<>();

  SsbRace(Engines engines, String title, long seed, boolean brief, PrintStream log) {
    this.engines = engines;
    this.title = title;
    this.random = new Random(seed);
    this.brief = brief;
    this.log = log;
  }

  List<Measurement> run() throws IOException, SQLException {
    long start = System.nanoTime();
    engines.files.buildModel(engines.halite, "ssb");
    double ourBuild = (System.nanoTime() - start) / 1e6;
    List<List<String>> cuboids =
        Answer.of(engines.halite, "SELECT dimensions FROM sys.layouts ORDER BY layout_id")
            .rows()
            .stream()
            .map(row -> StarQuery.columnsIn(String.valueOf(row[0])))
            .toList();
    start = System.nanoTime();
    SummaryTables summaries = new SummaryTables(engines.duckdb, cuboids, engines.scratch);
    report("build " + cuboids.size() + " cuboids", ourBuild, (System.nanoTime() - start) / 1e6);
    long rows = Answer.of(engines.halite, "SELECT SUM(row_count) FROM sys.layouts").number(0);
    if (rows != summaries.rows()) {
      throw new IllegalStateException(
          "The cube has " + rows + " rows, but DuckDB's has " + summaries.rows());
    }

    IntFunction<Map<String, StarQuery>> thirteen = round -> SsbQueries.fresh(random);
    NewShapes shapes = new NewShapes(cuboids, engines.duckdb, summaries, random);
    Contestant routed = query -> Answer.of(engines.duckdb, summaries.route(query));
    race("13 queries on the cube, JDBC", CUBE, thirteen, expecting("index"), routed);
    try (BufferAllocator allocator = new RootAllocator()) {
      race(
          "13 queries on the cube, Arrow",
          CUBE,
          thirteen,
          query -> ArrowAnswers.of(engines.database, allocator, query.sql()),
          query -> ArrowAnswers.of(engines.duckdb, allocator, summaries.route(query)));
      race(
          "new query shapes on the cube, JDBC",
          NEW_SHAPES,
          round -> Map.of("shape " + round, shapes.next()),
          expecting("index"),
          routed);
      SampleFiles.execute(engines.halite, "SET indexes = off");
      race(
          "13 queries on the source, JDBC",
          SOURCE,
          thirteen,
          expecting("source"),
          query -> Answer.of(engines.duckdb, query.sql()));
      try (Halite sources = Halite.open(engines.folder, Map.of("indexes", "off"))) {
        race(
            "13 queries on the source, Arrow",
            SOURCE,
            thirteen,
            query -> ArrowAnswers.of(sources, allocator, query.sql()),
            query -> ArrowAnswers.of(engines.duckdb, allocator, query.sql()));
      }
    }
    return measurements;
  }

  private Contestant expecting(String answeredBy) {
    return query -> {
      Answer answer = Answer.of(engines.halite, query.sql());
      if (!LastQuery.of(engines.halite).answeredBy().equals(answeredBy)) {
        throw new IllegalStateException("Not answered by " + answeredBy + ": " + query.sql());
      }
      return answer;
    };
  }

  /** The engines take turns on each query, so that a busy machine slows both alike. */
  private void race(
      String work,
      Rounds full,
      IntFunction<Map<String, StarQuery>> queries,
      Contestant halite,
      Contestant duckdb)
      throws IOException, SQLException {
    Rounds rounds = brief ? BRIEF : full;
    ListMultimap<String, Double> ours = ArrayListMultimap.create();
    ListMultimap<String, Double> theirs = ArrayListMultimap.create();
    for (int round = 0; round < rounds.warmUp + rounds.timed; round++) {
      for (Map.Entry<String, StarQuery> query : queries.apply(round).entrySet()) {
        Answer expected = duckdb.ask(query.getValue());
        Answer actual = halite.ask(query.getValue());
        Optional<String> difference = actual.differenceInAnyOrder(expected);
        if (difference.isPresent()) {
          throw new IllegalStateException(
              "Wrong answer, " + difference.get() + ": " + query.getValue().sql());
        }
        if (round >= rounds.warmUp) {
          ours.put(query.getKey(), actual.milliseconds());
          theirs.put(query.getKey(), expected.milliseconds());
        }
      }
    }
    report(work, meanOfMedians(ours), meanOfMedians(theirs));
  }

  private static double meanOfMedians(ListMultimap<String, Double> times) {
    return Report.geometricMean(
        times.asMap().values().stream().mapToDouble(Quantiles.median()::compute));
  }

  private void report(String work, double halite, double duckdb) {
    Measurement measurement = new Measurement(title + ", " + work, halite, duckdb);
    measurements.add(measurement);
    log.println(measurement);
  }
}
