package io.halite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.halite.engine.summary.FrequentValues;
import io.halite.engine.summary.QuantileSketch;
import io.halite.testing.WithWarehouse;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each stated bound, on sketches that have been through segments, parents and a late file. */
class ApproximationsTest extends WithWarehouse {
  private static final int ROWS = 120_000;

  /** A hash of the row's number stands in for a seeded generator. */
  @BeforeEach
  void build() throws SQLException {
    warehouse.duckdb(
        """
        CREATE TABLE fixture AS SELECT x, DATE '2025-01-01' + (x % 90)::INTEGER AS day, x % 7 AS part,
          'u' || hash(x, 1) % (10 * 5 ** (x % 7))::BIGINT AS visitor,
          -ln((1 + hash(x, 2) % 1000000) / 1000000) * (1 + x % 90) AS wait,
          floor(20000 ** (hash(x, 3) % 1000000 / 1000000))::INTEGER AS page
        FROM range(ROWS) r(x)"""
            .replace("ROWS", Integer.toString(ROWS)));
    warehouse.duckdb(
        "COPY (FROM fixture WHERE x % 5 > 0) TO '${dir}/log' (FORMAT parquet, PER_THREAD_OUTPUT)");
    warehouse.declare("log", "parquet", "${dir}/log");
    warehouse.cube(
        "PARTITION BY day EVERY MONTH AS SELECT APPROX_COUNT_DISTINCT(visitor),"
            + " PERCENTILE_APPROX(wait, 0.5), APPROX_TOP_K(page) FROM log GROUP BY CUBE(part, day)");
    warehouse.duckdb("COPY (FROM fixture WHERE x % 5 = 0) TO '${dir}/log/late.parquet'");
  }

  @Test
  void aDistinctCountIsWithinThreeStandardErrorsAndTheSameOnTheSource() throws SQLException {
    String query = "SELECT part, %s FROM log GROUP BY ROLLUP(part) ORDER BY part";
    List<List<Object>> exact =
        warehouse.duckdb(query.formatted("COUNT(DISTINCT visitor)")).values();
    String sql = query.formatted("APPROX_COUNT_DISTINCT(visitor)");
    warehouse.checkAgainst(warehouse.run(sql), "index+source", sql);
    List<List<Object>> estimates = warehouse.run(sql).values();
    assertThat(estimates).hasSize(8);
    for (int i = 0; i < exact.size(); i++) {
      assertThat(number(estimates.get(i).get(1)))
          .isCloseTo(number(exact.get(i).get(1)), withinPercentage(4.9));
    }
  }

  /** The sketch draws its own random numbers, so the test allows what VERIFY does. */
  @Test
  void aPercentileIsNearItsRank() throws SQLException {
    assertThat(QuantileSketch.RANK_ERROR).isBetween(0.016, 0.017);
    double total = 0;
    for (int percent = 0; percent <= 100; percent += 5) {
      Object value =
          warehouse.run("SELECT PERCENTILE_APPROX(wait, ?) FROM log", percent / 100.0).only();
      assertThat(warehouse.last("answered_by")).isEqualTo("index+source");
      double rank =
          number(warehouse.duckdb("SELECT AVG((wait <= ?)::INTEGER) FROM fixture", value).only());
      assertThat(Math.abs(rank - percent / 100.0)).isLessThan(2 * QuantileSketch.RANK_ERROR);
      total += Math.abs(rank - percent / 100.0);
    }
    assertThat(total / 21).isLessThan(QuantileSketch.RANK_ERROR);
  }

  @Test
  void theTopValuesMissNoneThatLeadsByTheBound() throws SQLException {
    List<?> top = (List<?>) warehouse.run("SELECT APPROX_TOP_K(page, 30) FROM log").only();
    assertThat(warehouse.last("answered_by")).isEqualTo("index+source");
    assertThat(top).hasSize(30).doesNotHaveDuplicates();
    List<List<Object>> counts =
        warehouse.duckdb("SELECT page, COUNT(*) FROM log GROUP BY 1 ORDER BY 2 DESC").values();
    assertThat(counts).hasSizeGreaterThan(5000);
    double margin = FrequentValues.COUNT_ERROR * ROWS;
    double last = number(counts.get(29).get(1));
    for (List<Object> row : counts) {
      double count = number(row.get(1));
      assertThat(top.contains(row.get(0)) ? count >= last - margin : count <= last + margin)
          .as("page and count %s", row)
          .isTrue();
    }
  }

  @Test
  void verifyAllowsTheBounds() throws SQLException {
    String estimates =
        "SELECT part, COUNT(*), APPROX_COUNT_DISTINCT(visitor), PERCENTILE_APPROX(wait, 0.9) p,"
            + " APPROX_TOP_K(page, 40) FROM log GROUP BY part";
    assertThat(outcome(estimates)).isEqualTo("same");
    assertThat(outcome(estimates + " HAVING COUNT(*) > 1 ORDER BY p LIMIT 3")).isEqualTo("same");
    assertThat(outcome("SELECT part, PERCENTILE_APPROX(wait, 0.9) + 1 FROM log GROUP BY part"))
        .isEqualTo("undecided");
    assertThat(warehouse.run("VERIFY MODEL m").values())
        .hasSizeGreaterThan(2)
        .allSatisfy(row -> assertThat(row.subList(1, 3)).containsExactly("same", "index+source"));
  }

  private Object outcome(String query) throws SQLException {
    return warehouse.run("VERIFY " + query).values().get(0).get(1);
  }

  private static double number(Object value) {
    return ((Number) value).doubleValue();
  }
}
