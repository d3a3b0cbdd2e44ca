package io.halite.benchmark;

import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.sample.Answer;
import io.halite.sample.Star;
import io.halite.sample.StarQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.duckdb.DuckDBConnection;

/** Many clients, each with a connection, that ask a dashboard's queries without a pause. */
final class Clients {
  private static final int CLIENTS = 16;
  private static final int ROUNDS = 20;

  private interface Connector {
    Connection connect() throws SQLException;
  }

  /** {@code build} is a statement that computes cuboids from the source again. */
  private record Engine(Connector connector, List<String> queries, String build) {}

  private record Load(double perSecond, double percentile99) {}

  private final Engine halite;
  private final Engine duckdb;
  private final List<Answer> expected = new ArrayList<>();
  private final Duration duration;

  static void race(Run run, Engines engines, StarCube cube) throws SQLException {
    new Clients(engines, cube, run).run().forEach(run::report);
  }

  private Clients(Engines engines, StarCube cube, Run run) throws SQLException {
    List<StarQuery> queries = new ArrayList<>();
    for (int round = 0; round < run.repeats(ROUNDS); round++) {
      queries.addAll(cube.dashboard(run.random()).values());
    }
    halite =
        new Engine(
            engines.database::getConnection,
            queries.stream().map(StarQuery::sql).toList(),
            "BUILD MODEL " + engines.model() + " FORCE");
    duckdb =
        new Engine(
            engines.duckdb.unwrap(DuckDBConnection.class)::duplicate,
            queries.stream().map(cube.summaries()::route).toList(),
            "CREATE OR REPLACE TABLE rebuilt AS " + widest(cube).sql());
    for (String sql : duckdb.queries) {
      expected.add(Answer.of(engines.duckdb, sql));
    }
    duration = run.brief() ? Duration.ofMillis(50) : Duration.ofSeconds(4);
  }

  private static StarQuery widest(StarCube cube) {
    Star star = cube.workload().star();
    return star.query(
        Collections.max(cube.cuboids(), Comparator.comparingInt(List::size)),
        star.measures(),
        List.of(),
        "");
  }

  private List<Row> run() throws SQLException {
    ask(halite); // So that its code is compiled.
    Load ours = ask(halite);
    Load theirs = ask(duckdb);
    return List.of(
        Row.rates("The dashboard, from " + CLIENTS + " clients", ours.perSecond, theirs.perSecond)
            .atLeast(8),
        Row.times("Their 99th percentile", ours.percentile99, theirs.percentile99),
        Row.times(
                "Their 99th percentile during a build",
                askWhileBuilding(halite).percentile99,
                askWhileBuilding(duckdb).percentile99)
            .atMost(20));
  }

  private Load askWhileBuilding(Engine engine) throws SQLException {
    ExecutorService builder = Executors.newSingleThreadExecutor();
    AtomicBoolean over = new AtomicBoolean();
    try (Connection connection = engine.connector.connect();
        Statement statement = connection.createStatement()) {
      Future<?> builds =
          builder.submit(
              () -> {
                keepBuilding(statement, engine.build, over);
                return true;
              });
      try {
        return ask(engine);
      } finally {
        over.set(true);
        statement.cancel();
        await(builds);
      }
    } finally {
      builder.shutdown();
    }
  }

  private static void keepBuilding(Statement statement, String sql, AtomicBoolean over)
      throws SQLException {
    try {
      while (!over.get()) {
        statement.execute(sql);
      }
    } catch (SQLException failure) {
      if (!over.get()) {
        throw failure;
      }
    }
  }

  /** The last answer to each query is checked, once the clock has stopped. */
  private Load ask(Engine engine) throws SQLException {
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    AtomicReferenceArray<Answer> answers = new AtomicReferenceArray<>(expected.size());
    List<Double> times = new ArrayList<>();
    long start = System.nanoTime();
    try {
      List<Future<List<Double>>> clients = new ArrayList<>();
      for (int i = 0; i < CLIENTS; i++) {
        int first = i * expected.size() / CLIENTS;
        clients.add(threads.submit(client(engine, first, start + duration.toNanos(), answers)));
      }
      for (Future<List<Double>> client : clients) {
        times.addAll(await(client));
      }
    } finally {
      threads.shutdown();
    }
    double seconds = Engines.millisecondsSince(start) / 1000;
    for (int i = 0; i < expected.size(); i++) {
      Answer answer = answers.get(i);
      if (answer != null) {
        Engines.check(answer, expected.get(i), engine.queries.get(i));
      }
    }
    return new Load(times.size() / seconds, Quantiles.percentiles().index(99).compute(times));
  }

  private static Callable<List<Double>> client(
      Engine engine, int first, long deadline, AtomicReferenceArray<Answer> answers) {
    return () -> {
      List<Double> times = new ArrayList<>();
      try (Connection connection = engine.connector.connect()) {
        do {
          int next = (first + times.size()) % answers.length();
          long start = System.nanoTime();
          answers.set(next, Answer.of(connection, engine.queries.get(next)));
          times.add(Engines.millisecondsSince(start));
        } while (System.nanoTime() - deadline < 0);
      }
      return times;
    };
  }

  private static <T> T await(Future<T> future) throws SQLException {
    try {
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(future));
    } catch (ExecutionException failure) {
      throw new SQLException(failure.getCause());
    }
  }
}
