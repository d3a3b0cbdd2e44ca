package io.halite.benchmark;

import io.halite.benchmark.Outcome.Verdict;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** A suite's own queries, with its models built. DuckDB reads the source files. */
record SuiteRace(Suite suite, double scale) implements Benchmark {
  @Override
  public void run(Run run) throws IOException, SQLException {
    try (SuiteRunner runner = new SuiteRunner(suite, run.scaled(scale), run.data())) {
      runner.buildModels().forEach(run.log());
      SuiteResult result =
          runner.run(
              suite.sample().queries(),
              run.brief() ? 0 : SuiteRunner.TIMED_RUNS,
              outcome -> {
                if (outcome.isFault()) {
                  run.log().accept(outcome.toString());
                }
              });
      if (!result.passed()) {
        throw new IllegalStateException(result.summary());
      }
      List<Outcome> same = result.with(Verdict.SAME);
      long empty = same.stream().filter(outcome -> outcome.rows() == 0).count();
      run.report(result.times().row("All that DuckDB accepts"));
      run.report(
          Row.of(
              "With the same rows as DuckDB",
              Figure.count(
                  same.size(), result.outcomes().size() - result.with(Verdict.SKIPPED).size())));
      run.report(Row.of("Of those, empty", Figure.count(empty, same.size())));
      run.report(
          Row.of(
              "Fact aggregates answered by indexes",
              Figure.count(result.fromIndexes().size(), result.factAggregates().size())));
      run.report(
          Row.of(
              "Fact rows that those scan, at the median",
              Figure.percent(result.medianShareScanned())));
    }
  }
}
