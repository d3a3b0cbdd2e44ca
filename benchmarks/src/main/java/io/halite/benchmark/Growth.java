package io.halite.benchmark;

import com.google.common.math.Quantiles;
import io.halite.sample.Answer;
import io.halite.sample.StarQuery;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How much longer SSB's build and cube queries take with ten times the rows. */
final class Growth implements Benchmark {
  @Override
  public void run(Run run) throws IOException, SQLException {
    // A cold JVM would slow the small build, and so hide growth.
    try (Engines warmUp = run.open(new Ssb(), 1)) {
      warmUp.buildModel();
    }
    try (Engines small = run.open(new Ssb(), 1);
        Engines large = run.open(new Ssb(), 10)) {
      double smallBuild = small.buildModel();
      run.report(Row.of("Build time", Figure.factor(large.buildModel() / smallBuild)).atMost(10));
      for (Engines engines : List.of(small, large)) {
        for (StarQuery query : SsbQueries.fresh(run.random()).values()) {
          Engines.check(
              engines.ask(query.sql(), "index"), Answer.of(engines.duckdb, query.sql()), query);
        }
      }
      run.report(
          Row.of("Time of a query on the cube", Figure.factor(latency(run, small, large)))
              .atMost(1.5));
    }
  }

  /** The geometric mean, over the queries, of the median ratio of the two times. */
  private static double latency(Run run, Engines small, Engines large) throws SQLException {
    Race.Rounds rounds = run.rounds(300, 0, 100);
    Map<String, List<Double>> ratios = new HashMap<>();
    for (int round = -rounds.alone(); round < rounds.timed(); round++) {
      for (Map.Entry<String, StarQuery> query : SsbQueries.fresh(run.random()).entrySet()) {
        // Whichever goes second finds the code in the processor's caches, so they alternate.
        boolean isSmallFirst = round % 2 == 0;
        String sql = query.getValue().sql();
        double first = (isSmallFirst ? small : large).ask(sql, "index").milliseconds();
        double second = (isSmallFirst ? large : small).ask(sql, "index").milliseconds();
        if (round >= 0) {
          ratios
              .computeIfAbsent(query.getKey() + isSmallFirst, name -> new ArrayList<>())
              .add(isSmallFirst ? second / first : first / second);
        }
      }
    }
    return Times.geometricMean(ratios.values().stream().mapToDouble(Quantiles.median()::compute));
  }
}
