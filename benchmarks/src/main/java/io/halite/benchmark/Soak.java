package io.halite.benchmark;

import com.google.common.util.concurrent.Futures;
import io.halite.benchmark.ServerClient.Kind;
import io.halite.sample.Answer;
import io.halite.sample.StarQuery;
import io.halite.sample.ssb.Ssb;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Clients of every protocol ask without a pause, while the server rebuilds the cube again and
 * again. Any error or wrong answer ends it.
 */
final class Soak {
  private static final int CLIENTS = 64;
  private static final int DASHBOARDS = 40;
  private static final int WARM_UP_ROUNDS = 150;
  private static final int FIRST_YEAR = 1992;
  private static final int YEARS = 7;

  private record Known(String sql, Answer expected) {}

  private record Spell(double rate, long live, long resident) {}

  private interface Step {
    void run() throws IOException, SQLException;
  }

  private final Run run;
  private final ServerProcess server;
  private final List<Known> queries;
  private volatile long deadline;
  private int yearsBuilt;

  private Soak(Run run, ServerProcess server, List<Known> queries) {
    this.run = run;
    this.server = server;
    this.queries = queries;
  }

  static void measure(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Ssb(), 1)) {
      StarCube cube = StarCube.build(engines, Workloads.SSB);
      List<Known> queries = new ArrayList<>();
      for (int i = 0; i < run.repeats(DASHBOARDS); i++) {
        for (StarQuery query : cube.dashboard(run.random()).values()) {
          queries.add(
              new Known(query.sql(), Answer.of(engines.duckdb, cube.summaries().route(query))));
        }
      }
      String model = Answer.of(engines.halite, "SELECT model FROM sys.models").text(0);
      try (ServerProcess server = new ServerProcess(engines.folder)) {
        new Soak(run, server, queries).soak(model);
      }
    }
  }

  private void soak(String model) throws IOException, SQLException {
    List<ServerClient> clients = new ArrayList<>();
    try (ServerClient builder = ServerClient.jdbc(ServerClient.haliteUrl(server))) {
      for (int i = 0; i < CLIENTS; i++) {
        clients.add(kind(i).opener().open(server));
      }
      warmUp(clients, builder, model);
      Duration third = run.brief() ? Duration.ZERO : run.duration().dividedBy(3);
      // The first third fills the caches and the history.
      Spell early = spell(clients, builder, model, third);
      Spell late = spell(clients, builder, model, third.multipliedBy(2));
      run.report(Row.of("Queries, each answer checked", Figure.perSecond(late.rate())));
      run.report(Row.of("Live heap after a third of the time", Figure.bytes(early.live())));
      run.report(
          Row.of("Live heap at the end", Figure.bytes(late.live())).atMost(1.1e-6 * early.live()));
      run.report(Row.of("Resident memory after a third", Figure.bytes(early.resident())));
      run.report(
          Row.of("Resident memory at the end", Figure.bytes(late.resident()))
              .atMost(1.1e-6 * early.resident()));
    } finally {
      for (ServerClient client : clients) {
        client.close();
      }
    }
  }

  /** One at a time, since among so many threads the JIT compiler would hardly get a turn. */
  private void warmUp(List<ServerClient> clients, ServerClient builder, String model)
      throws IOException, SQLException {
    rebuildYear(builder, model);
    for (int i = 0; i < run.repeats(WARM_UP_ROUNDS) * CLIENTS; i++) {
      ask(clients.get(i % CLIENTS), kind(i % CLIENTS), run.random());
    }
  }

  private static Kind kind(int client) {
    return ServerClient.PROTOCOLS.get(client % ServerClient.PROTOCOLS.size());
  }

  /** Memory is read once the work has stopped, with every client still connected. */
  private Spell spell(
      List<ServerClient> clients, ServerClient builder, String model, Duration length)
      throws IOException {
    long start = System.nanoTime();
    deadline = start + length.toNanos();
    ExecutorService threads = Executors.newCachedThreadPool();
    Future<Long> builds = threads.submit(() -> repeat(() -> rebuildYear(builder, model)));
    List<Future<Long>> asking = new ArrayList<>();
    for (int i = 0; i < clients.size(); i++) {
      int client = i;
      Random random = new Random(run.random().nextLong());
      asking.add(
          threads.submit(() -> repeat(() -> ask(clients.get(client), kind(client), random))));
    }
    threads.shutdown();
    long answers = asking.stream().mapToLong(Futures::getUnchecked).sum();
    double seconds = Engines.millisecondsSince(start) / 1000;
    run.log()
        .accept(
            "  %,d answers and %d builds in %.0f s"
                .formatted(answers, Futures.getUnchecked(builds), seconds));
    return new Spell(answers / seconds, server.liveHeapBytes(), server.residentBytes());
  }

  /** At least once, and until the deadline, which a failure brings forward for all. */
  private long repeat(Step step) throws IOException, SQLException {
    long count = 0;
    try {
      do {
        step.run();
        count++;
      } while (System.nanoTime() - deadline < 0);
      return count;
    } finally {
      deadline = System.nanoTime();
    }
  }

  /** A build has a few threads among the clients' many, so a whole one would seldom commit. */
  private void rebuildYear(ServerClient builder, String model) throws IOException, SQLException {
    int year = FIRST_YEAR + yearsBuilt++ % YEARS;
    builder.ask(
        "BUILD MODEL " + model + " FROM '" + year + "-01-01' TO '" + (year + 1) + "-01-01' FORCE");
  }

  private void ask(ServerClient client, Kind kind, Random random) throws IOException, SQLException {
    Known query = queries.get(random.nextInt(queries.size()));
    Engines.check(client.ask(query.sql()), query.expected(), kind.name() + ": " + query.sql());
  }
}
