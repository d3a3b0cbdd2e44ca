package io.halite.benchmark;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import io.halite.benchmark.Race.Rounds;
import io.halite.benchmark.ServerClient.Kind;
import io.halite.sample.Answer;
import io.halite.sample.StarQuery;
import io.halite.sample.ssb.Ssb;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a server process adds to each of SSB's queries, beside the same client embedded. */
final class ServerOverhead implements Benchmark {
  private record Timed(Kind kind, ServerClient client, ListMultimap<String, Double> times) {
    /** Over the queries, of each one's median. */
    double mean() {
      return Stats.meanOf(
          times.asMap().values().stream().map(Quantiles.median()::compute).toList());
    }
  }

  private static final List<Kind> SHELLS =
      List.of(
          new Kind(
              "SQLLine on Halite's driver",
              2,
              server -> ServerClient.sqlline(ServerClient.haliteUrl(server))),
          new Kind(
              "SQLLine on Avatica's client",
              2,
              server -> ServerClient.sqlline(ServerClient.avaticaUrl(server, "protobuf"))));

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Ssb(), 1)) {
      StarCube cube = StarCube.build(engines, Workloads.SSB);
      String embedded = "jdbc:halite:" + engines.folder;
      try (ServerProcess server = new ServerProcess(engines.folder)) {
        Trial trial = new Trial(run, engines, cube, server);
        trial.compare(
            new Kind("Embedded", 0, unused -> ServerClient.jdbc(embedded)), ServerClient.PROTOCOLS);
        trial.compare(
            new Kind("SQLLine, embedded", 0, unused -> ServerClient.sqlline(embedded)), SHELLS);
      }
    }
  }

  private record Trial(Run run, Engines engines, StarCube cube, ServerProcess server) {
    void compare(Kind baseline, List<Kind> kinds) throws IOException, SQLException {
      List<Timed> clients = new ArrayList<>();
      try {
        clients.add(open(baseline));
        for (Kind kind : kinds) {
          if (run.wants(kind.name())) {
            clients.add(open(kind));
          }
        }
        time(clients);
      } finally {
        for (Timed each : clients) {
          each.client().close();
        }
      }
      double base = clients.get(0).mean();
      run.report(Row.of(baseline.name() + ", a query", Figure.milliseconds(base)));
      for (Timed each : clients.subList(1, clients.size())) {
        Row row = Row.of(each.kind().name() + " adds", Figure.milliseconds(each.mean() - base));
        run.report(each.kind().target() > 0 ? row.atMost(each.kind().target()) : row);
      }
    }

    private Timed open(Kind kind) throws SQLException {
      return new Timed(kind, kind.opener().open(server), ArrayListMultimap.create());
    }

    /** The clients take turns, each with literals of its own, so that none warms another's. */
    private void time(List<Timed> clients) throws IOException, SQLException {
      Rounds rounds = run.rounds(200, 0, 30);
      for (int round = -rounds.alone(); round < rounds.timed(); round++) {
        for (Timed each : clients) {
          Map<String, StarQuery> queries = cube.dashboard(run.random());
          List<Answer> answers = new ArrayList<>();
          for (StarQuery query : queries.values()) {
            answers.add(each.client().ask(query.sql()));
          }
          if (round >= 0) {
            record(each, queries, answers);
          }
        }
      }
    }

    private void record(Timed each, Map<String, StarQuery> queries, List<Answer> answers)
        throws SQLException {
      int i = 0;
      for (Map.Entry<String, StarQuery> query : queries.entrySet()) {
        Answer actual = answers.get(i++);
        Answer expected = Answer.of(engines.duckdb, cube.summaries().route(query.getValue()));
        Engines.check(actual, expected, query.getValue());
        each.times().put(query.getKey(), actual.milliseconds());
      }
    }
  }
}
