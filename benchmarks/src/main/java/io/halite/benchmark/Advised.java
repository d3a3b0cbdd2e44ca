package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.Sample;
import io.halite.sample.SampleFiles;
import io.halite.sample.StarQuery;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What the advisor makes of a sample's tables and a file of queries, with no model to start from.
 */
final class Advised {
  private static final int DRAWS = 10;
  private static final double BUDGET_MEGABYTES = 360;
  private static final double SSB_SCALE = 10;

  private Advised() {}

  /**
   * Ten draws of SSB's queries are shown to it, and further draws race its model against the
   * sample's own.
   */
  static void ssb(Run run) throws IOException, SQLException {
    try (Engines advised = run.open(new Ssb(), SSB_SCALE);
        Engines byHand = run.open(new Ssb(), SSB_SCALE)) {
      List<String> seen = new ArrayList<>();
      for (int draw = 0; draw < DRAWS; draw++) {
        SsbQueries.fresh(run.random()).values().forEach(query -> seen.add(query.sql()));
      }
      double budget = Math.max(1, run.scaled(BUDGET_MEGABYTES));
      apply(run, advised, seen, String.format(Locale.ROOT, " BUDGET '%.3fMB'", budget));
      run.report(
          Row.of("The whole database's size", Figure.bytes(advised.bytesOnDisk())).atMost(budget));
      Collection<StarQuery> fresh = SsbQueries.fresh(run.random()).values();
      int indexed = 0;
      for (StarQuery query : fresh) {
        Engines.check(
            Answer.of(advised.halite, query.sql()), Answer.of(advised.duckdb, query.sql()), query);
        indexed += LastQuery.of(advised.halite).usedOnlyIndexes() ? 1 : 0;
      }
      run.report(Row.of("A fresh draw, answered by indexes", Figure.count(indexed, fresh.size())));
      byHand.buildModel();
      Map<String, Times> times =
          Race.of(
              run.rounds(0, 200, 50),
              round -> SsbQueries.fresh(run.random()),
              query -> advised.ask(query.sql(), "index"),
              query -> byHand.ask(query.sql(), "index"));
      times.forEach(
          (name, each) -> run.log().accept("  " + each.row(name + ", advised and by hand")));
      Times mean = Times.mean(times.values());
      run.report(Row.of("Further draws", Figure.milliseconds(mean.halite())));
      run.report(
          Row.of("Their time over that on the sample's own model", Figure.factor(1 / mean.ratio()))
              .atMost(2));
      run.report(
          Row.of(
                  "The same for the worst of the 13",
                  Figure.factor(1 / Times.worst(times).getValue().ratio()))
              .atMost(2));
    }
  }

  /** A random half of FoodMart's queries is shown to it, and the other half is asked. */
  static void foodMart(Run run) throws IOException, SQLException {
    List<Sample.Query> queries = new ArrayList<>(Suite.FOODMART.queries(run.brief() ? 100 : 1));
    Collections.shuffle(queries, run.random());
    int half = queries.size() / 2;
    try (SuiteRunner runner = new SuiteRunner(Suite.FOODMART, 1, run.data())) {
      apply(
          run,
          runner.engines,
          queries.subList(0, half).stream().map(Sample.Query::sql).toList(),
          "");
      run.report(Row.of("The whole database's size", Figure.bytes(runner.engines.bytesOnDisk())));
      SuiteResult result =
          runner.run(
              queries.subList(half, queries.size()),
              0,
              outcome -> {
                if (outcome.isFault()) {
                  run.log().accept(outcome.toString());
                }
              });
      if (!result.passed()) {
        throw new IllegalStateException(result.summary());
      }
      run.report(
          Row.of(
              "The other half's fact aggregates, answered by indexes",
              Figure.count(result.fromIndexes().size(), result.factAggregates().size())));
      run.report(
          Row.of(
                  "Fact rows that those scan, at the median",
                  Figure.percent(result.medianShareScanned()))
              .atMost(10));
    }
  }

  /**
   * Times the advice by itself, as the process's first statement that reads a table, and then its
   * APPLY.
   */
  private static void apply(Run run, Engines engines, List<String> queries, String budget)
      throws IOException, SQLException {
    Path file =
        Files.writeString(engines.scratch.resolve("queries.sql"), String.join(";\n", queries));
    String advise = "ADVISE FROM " + SampleFiles.literal(file) + budget;
    Answer advice = Answer.of(engines.halite, advise);
    advice.rows().stream()
        .filter(row -> row[3] != null)
        .forEach(row -> run.log().accept("  " + row[3]));
    String count = String.format(Locale.ROOT, "%,d", queries.size());
    run.report(
        Row.of("ADVISE on " + count + " queries", Figure.milliseconds(advice.milliseconds()))
            .atMost(30_000));
    run.report(
        Row.of(
            "The same with APPLY",
            Figure.milliseconds(Answer.of(engines.halite, advise + " APPLY").milliseconds())));
  }
}
