package io.halite.sample.ssb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import io.halite.sample.StarQuery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DuckDB reads the generated files, and checks them against the specification. */
class SsbTest {
  @TempDir static Path folder;
  private static Connection duckdb;

  @BeforeAll
  static void generate() throws Exception {
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    SampleFiles.generate(new Ssb(), 0.05, folder).createViews(duckdb);
  }

  @AfterAll
  static void close() throws SQLException {
    duckdb.close();
  }

  private static String ask(String values, String from) throws SQLException {
    return Answer.of(duckdb, "SELECT concat_ws(' ', " + values + ") FROM " + from).text(0);
  }

  @Test
  void tablesHaveTheSpecifiedSizes() throws SQLException {
    assertThat(ask("COUNT(*), COUNT(DISTINCT c_custkey)", "customer")).isEqualTo("1500 1500");
    assertThat(ask("COUNT(*), COUNT(DISTINCT s_suppkey)", "supplier")).isEqualTo("100 100");
    assertThat(ask("COUNT(*), COUNT(DISTINCT p_partkey)", "part")).isEqualTo("10000 10000");
    assertThat(ask("COUNT(*), MIN(d_date), MAX(d_date)", "dates"))
        .isEqualTo("2557 1992-01-01 1998-12-31");
    assertThat(ask("COUNT(DISTINCT lo_orderkey), ROUND(COUNT(*) / 75000, 1)", "lineorder"))
        .isEqualTo("75000 4.0");
  }

  @Test
  void columnsCoverTheirDomains() throws SQLException {
    assertThat(
            ask(
                "COUNT(DISTINCT c_region), COUNT(DISTINCT c_nation), COUNT(DISTINCT (c_region, c_nation)), MAX(c_city)",
                "customer"))
        .isEqualTo("5 25 25 VIETNAM  9");
    assertThat(
            ask(
                "COUNT(DISTINCT p_mfgr), COUNT(DISTINCT p_category), COUNT(DISTINCT p_brand)",
                "part"))
        .isEqualTo("5 25 1000");
    assertThat(
            ask(
                "MIN(lo_quantity), MAX(lo_quantity), MIN(lo_discount), MAX(lo_discount), MAX(lo_orderdate)",
                "lineorder"))
        .isEqualTo("1 50 0 10 19980802");
    assertThat(
            ask(
                "BOOL_AND(lo_revenue = lo_extendedprice::BIGINT * (100 - lo_discount) // 100)",
                "lineorder"))
        .isEqualTo("true");
  }

  @Test
  void everyFactJoinsEveryLookup() throws SQLException {
    String star =
        "lineorder JOIN dates ON lo_orderdate = d_datekey JOIN customer ON lo_custkey = c_custkey"
            + " JOIN supplier ON lo_suppkey = s_suppkey JOIN part ON lo_partkey = p_partkey";
    assertThat(ask("COUNT(*)", star)).isEqualTo(ask("COUNT(*)", "lineorder"));
  }

  @Test
  void eachYearHasAFile() throws SQLException {
    assertThat(
            ask(
                "COUNT(DISTINCT filename), BOOL_AND(parse_filename(filename) = lo_orderdate // 10000 || '.parquet')",
                "read_parquet("
                    + SampleFiles.literal(folder.resolve("ssb-0.05/lineorder/*"))
                    + ", filename = true)"))
        .isEqualTo("7 true");
  }

  @Test
  void theSeedDecidesTheBytes() throws Exception {
    Path year = Path.of("lineorder", "1995.parquet");
    Path first = SampleFiles.generate(new Ssb(), 0.001, folder.resolve("a")).folder().resolve(year);
    Path again = SampleFiles.generate(new Ssb(), 0.001, folder.resolve("b")).folder().resolve(year);
    Path other =
        SampleFiles.generate(new Ssb(2), 0.001, folder.resolve("b")).folder().resolve(year);
    assertThat(Files.mismatch(first, again)).isEqualTo(-1);
    assertThat(Files.mismatch(first, other)).isNotEqualTo(-1);
  }

  @Test
  void refusesAScaleThatIsNotPositive() {
    assertThatThrownBy(() -> SampleFiles.generate(new Ssb(), 0, folder))
        .hasMessageContaining("above 0");
  }

  @Test
  void standardQueriesHaveTheSpecifiedLiterals() {
    assertThat(SsbQueries.standard()).hasSize(13);
    assertThat(SsbQueries.standard().get("2.2").sql())
        .isEqualTo(
            "SELECT d_year, p_brand, SUM(lo_revenue) AS revenue FROM lineorder, dates, supplier, part"
                + " WHERE lo_orderdate = d_datekey AND lo_suppkey = s_suppkey AND lo_partkey = p_partkey"
                + " AND p_brand BETWEEN 'MFGR#2221' AND 'MFGR#2228' AND s_region = 'ASIA'"
                + " GROUP BY d_year, p_brand ORDER BY d_year, p_brand");
  }

  @Test
  void freshQueriesDifferOnlyInTheirLiterals() {
    String literal = "'[^']*'|\\d+";
    Map<String, StarQuery> fresh = SsbQueries.fresh(new Random(1));
    SsbQueries.standard()
        .forEach(
            (name, standard) -> {
              String sql = fresh.get(name).sql();
              assertThat(sql).isNotEqualTo(standard.sql());
              assertThat(sql.replaceAll(literal, "?"))
                  .isEqualTo(standard.sql().replaceAll(literal, "?"));
            });
  }
}
