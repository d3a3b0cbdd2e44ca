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
import java.util.concurrent.atomic.LongAdder;

/**
 * Clients of every protocol ask without a pause, while the server rebuilds the cube again and
 * again. Any error or wrong answer ends it.
 */
final class Soak {
  private static final int CLIENTS = 64;
  private static final int DASHBOARDS = 40;

  private record Known(String sql, Answer expected) {}

  private record Memory(long live, long resident) {}

  private final Run run;
  private final ServerProcess server;
  private final List<Known> queries;
  private final LongAdder answered = new LongAdder();
  private volatile boolean stopping;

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
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    List<Future<?>> clients = new ArrayList<>();
    try (ServerClient builder = ServerClient.jdbc(ServerClient.haliteUrl(server))) {
      long start = System.nanoTime();
      for (int i = 0; i < CLIENTS; i++) {
        Kind kind = ServerClient.PROTOCOLS.get(i % ServerClient.PROTOCOLS.size());
        Random random = new Random(run.random().nextLong());
        clients.add(threads.submit(() -> keepAsking(kind, random)));
      }
      Duration duration = run.brief() ? Duration.ZERO : run.duration();
      // The first third fills the caches and the history.
      int builds = build(builder, model, start + duration.toNanos() / 3);
      Memory early = new Memory(server.liveHeapBytes(), server.residentBytes());
      builds += build(builder, model, start + duration.toNanos());
      long total = answered.sum();
      double seconds = Engines.millisecondsSince(start) / 1000;
      Memory late = new Memory(server.liveHeapBytes(), server.residentBytes());
      stopping = true;
      clients.forEach(Futures::getUnchecked);
      run.log().accept("  %,d answers and %d builds in %.0f s".formatted(total, builds, seconds));
      run.report(Row.of("Queries, each answer checked", Figure.perSecond(total / seconds)));
      run.report(Row.of("Live heap after a third of the time", Figure.bytes(early.live())));
      run.report(
          Row.of("Live heap at the end", Figure.bytes(late.live())).atMost(1.1e-6 * early.live()));
      run.report(Row.of("Resident memory after a third", Figure.bytes(early.resident())));
      run.report(Row.of("Resident memory at the end", Figure.bytes(late.resident())));
    } finally {
      stopping = true;
      threads.shutdown();
    }
  }

  /** At least once. Memory is read between builds, so that it does not count one's own. */
  private int build(ServerClient builder, String model, long until)
      throws IOException, SQLException {
    int builds = 0;
    do {
      builder.ask("BUILD MODEL " + model + " FORCE");
      builds++;
    } while (!stopping && System.nanoTime() - until < 0);
    return builds;
  }

  private boolean keepAsking(Kind kind, Random random) throws IOException, SQLException {
    try (ServerClient client = kind.opener().open(server)) {
      do {
        Known query = queries.get(random.nextInt(queries.size()));
        Engines.check(client.ask(query.sql()), query.expected(), kind.name() + ": " + query.sql());
        answered.increment();
      } while (!stopping);
      return true;
    } finally {
      stopping = true;
    }
  }
}
