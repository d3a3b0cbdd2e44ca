package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.benchmark.Outcome.Verdict;
import io.halite.sample.Sample.Query;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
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
  void theSsbRacePrintsItsTable() {
    ByteArrayOutputStream table = new ByteArrayOutputStream();
    Main main =
        new Main(
            new PrintStream(table, true, UTF_8),
            new PrintStream(OutputStream.nullOutputStream(), true, UTF_8));
    assertThat(main.run("--brief", "--scale=0.01", "--skip=tpch,tpcds,foodmart", "--data=" + data))
        .isZero();
    assertThat(table.toString(UTF_8)).contains("cores", "build 49 cuboids");
    assertThat(table.toString(UTF_8).lines())
        .filteredOn(line -> line.matches("\\| SSB scale 0.01, .* m?s \\| .* m?s \\| [0-9.]+ \\|"))
        .hasSize(6);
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
