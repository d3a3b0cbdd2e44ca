package io.halite.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.benchmark.Outcome.Verdict;
import io.halite.sample.Sample.Query;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The suites at a small scale, each against DuckDB. */
class SuiteTest {
  private static final double SCALE = 0.01;

  @TempDir static Path data;

  private static SuiteResult passes(Suite suite, int stride) throws Exception {
    try (SuiteRunner runner = new SuiteRunner(suite, SCALE, data)) {
      assertThat(runner.buildModels()).isEmpty();
      SuiteResult result = runner.run(suite.queries(stride), 0, outcome -> {});
      assertThat(result.outcomes()).filteredOn(Outcome::isFault).isEmpty();
      return result;
    }
  }

  @Test
  void tpch() throws Exception {
    SuiteResult result = passes(Suite.TPCH, 1);
    assertThat(result.with(Verdict.SAME)).hasSize(22);
    assertThat(result.fromIndexes()).hasSizeGreaterThanOrEqualTo(10);
  }

  @Test
  void tpcds() throws Exception {
    assertThat(passes(Suite.TPCDS, 1).with(Verdict.SAME)).hasSize(103);
  }

  @Test
  void foodMart() throws Exception {
    SuiteResult result = passes(Suite.FOODMART, 20);
    assertThat(result.factAggregates()).hasSizeGreaterThan(50);
    assertThat(10 * result.fromIndexes().size())
        .isGreaterThanOrEqualTo(9 * result.factAggregates().size());
    assertThat(result.medianShareScanned()).isLessThan(0.1);
  }

  @Test
  void theRunnerTellsEachVerdictApart() throws Exception {
    List<Query> queries =
        List.of(
            new Query(
                "ties",
                "SELECT r_regionkey / 10 < 1, n_name FROM region, nation ORDER BY 1 LIMIT 7"),
            new Query("random", "SELECT RANDOM() FROM region ORDER BY 1 LIMIT 2"),
            new Query("DuckDB's own", "SELECT * FROM duckdb_settings()"),
            new Query("wrong", "SELECT absent FROM region"));
    try (SuiteRunner runner = new SuiteRunner(Suite.TPCH, SCALE, data)) {
      SuiteResult result = runner.run(queries, 0, outcome -> {});
      assertThat(result.outcomes())
          .extracting(Outcome::verdict)
          .containsExactly(Verdict.SAME, Verdict.DIFFERENT, Verdict.ERROR, Verdict.SKIPPED);
      assertThat(result.passed()).isFalse();
    }
  }
}
