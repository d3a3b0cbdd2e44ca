package io.halite.benchmark;

import com.google.common.base.Splitter;
import io.halite.sample.Answer;
import io.halite.sample.Resources;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What analysts ask beyond sums and equal keys, with no model, one feature to a query. */
final class Everyday implements Benchmark {
  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Trips(), 1)) {
      for (Map.Entry<String, Map<String, String>> kind : queriesByKind().entrySet()) {
        if (run.wants(kind.getKey())) {
          race(kind.getKey(), kind.getValue(), run, engines);
        }
      }
    }
  }

  private static void race(String kind, Map<String, String> queries, Run run, Engines engines)
      throws IOException, SQLException {
    Map<String, Times> times =
        Race.of(
            run.rounds(3, 0, 3),
            round -> queries,
            sql -> engines.ask(sql, "source"),
            sql -> Answer.of(engines.duckdb, sql));
    run.report(run.logged(kind, times).row(times.size() + " queries with " + kind));
    Map.Entry<String, Times> worst = Times.worst(times);
    run.report(worst.getValue().row("The worst of them, " + worst.getKey()));
  }

  /** In the file, each query follows a comment with its kind and its name. */
  private static Map<String, Map<String, String>> queriesByKind() throws IOException {
    Map<String, Map<String, String>> kinds = new LinkedHashMap<>();
    String text = Resources.text(Everyday.class, "everyday.sql");
    for (String query : Splitter.on("-- ").omitEmptyStrings().split(text)) {
      List<String> parts = Splitter.onPattern(": |\n").limit(3).trimResults().splitToList(query);
      kinds
          .computeIfAbsent(parts.get(0), kind -> new LinkedHashMap<>())
          .put(parts.get(1), parts.get(2));
    }
    return kinds;
  }
}
