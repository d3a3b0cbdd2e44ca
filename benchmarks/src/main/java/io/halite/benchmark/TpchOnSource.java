package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.Sample.Query;
import io.halite.sample.tpch.Tpch;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/** TPC-H with no model, which leaves the planner's join order and the engine's operators. */
final class TpchOnSource implements Benchmark {
  @Override
  public void run(Run run) throws IOException, SQLException {
    Map<String, String> queries = new LinkedHashMap<>();
    for (Query query : new Tpch().queries()) {
      queries.put(query.name(), query.sql());
    }
    try (Engines engines = run.open(new Tpch(), 1)) {
      Map<String, Times> times =
          Race.of(
              run.rounds(3, 1, 3),
              round -> queries,
              sql -> engines.ask(sql, "source"),
              sql -> Answer.of(engines.duckdb, sql));
      times.forEach((name, each) -> run.log().accept("  " + each.row(name)));
      run.report(Times.mean(times.values()).row(times.size() + " queries").atLeast(0.67));
      Map.Entry<String, Times> worst = Times.worst(times);
      run.report(worst.getValue().row("The worst of them, " + worst.getKey()).atLeast(0.25));
    }
  }
}
