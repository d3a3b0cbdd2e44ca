package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What EXPLAIN BUILD MODEL says of tables that are small enough to be counted in full. */
class ExplainBuildTest extends WithWarehouse {
  private static final String JOINED = " AS SELECT SUM(x) FROM fact JOIN shop ON shop_id = id ";

  @BeforeEach
  void writeTables() throws SQLException {
    warehouse.table(
        "fact",
        """
        SELECT x, x % 12 AS shop_id, x % 5 AS channel,
          CASE x WHEN 7 THEN DATE '1970-01-01' WHEN 8 THEN DATE '2099-12-31' WHEN 9 THEN NULL
            WHEN 11 THEN DATE '1901-01-01' WHEN 20 THEN DATE '2025-04-01' WHEN 21 THEN DATE '2025-09-09'
            ELSE DATE '2025-01-01' + (x // 20)::INTEGER END AS day
        FROM range(1800) r(x)
        """);
    warehouse.table(
        "shop",
        "SELECT x AS id, 'n' || x AS name, 'c' || x // 2 AS city, 'k' || x // 6 AS land FROM range(11) r(x)");
  }

  @Test
  void rowsAreThoseOfTheBuild() throws SQLException {
    String model = "m PARTITION BY day EVERY MONTH" + JOINED + "GROUP BY CUBE(channel, city, day)";
    List<List<Object>> draft = warehouse.run("EXPLAIN BUILD MODEL " + model).values();
    assertThat(warehouse.run("SHOW MODELS").values()).isEmpty();
    assertThat(warehouse.run("EXPLAIN CREATE OR REPLACE MODEL " + model).values()).isEqualTo(draft);
    warehouse.run("CREATE MODEL " + model);
    assertThat(warehouse.run("EXPLAIN BUILD MODEL m").values()).isEqualTo(draft);
    warehouse.run("BUILD MODEL m");
    assertThat(
            draft.stream()
                .filter(row -> "aggregate".equals(row.get(0)))
                .map(row -> row.subList(1, 5)))
        .hasSize(7)
        .containsExactlyInAnyOrderElementsOf(
            warehouse
                .run("SELECT layout_id, dimensions, measures, row_count FROM sys.layouts")
                .values());
    assertThat(draft.get(0).get(7)).isEqualTo("7 layouts in 8 segments, from all 1,650 rows");
  }

  @Test
  void dependenciesAreSuggestedUntilTheyAreDeclared() throws SQLException {
    assertThat(notes("m" + JOINED + "GROUP BY CUBE(city, channel, land)", "hierarchy", "joint"))
        .containsExactly(
            "land, city: Each of these determines those before it: as a hierarchy they would spare 2 layouts");
    assertThat(notes("m" + JOINED + "GROUP BY CUBE(id, name, channel)", "hierarchy", "joint"))
        .containsExactly(
            "id, name: These have about as many values together as each has alone: as a joint they would spare 4 layouts");
    assertThat(
            notes(
                "m" + JOINED + "GROUP BY ROLLUP(land, city, (id, name)), CUBE(channel)",
                "hierarchy",
                "joint"))
        .isEmpty();
  }

  @Test
  void layoutsThatSpareNoWorkAreNoted() throws SQLException {
    assertThat(notes("m" + JOINED + "GROUP BY ROLLUP(city, land, x)", "aggregate"))
        .containsExactly(
            "city: 100% of the rows of layout 10001, which could answer instead",
            "city, land, x: 100% of the source's rows: it aggregates almost nothing");
  }

  @Test
  void strayDatesAreThoseThatTheJoinsAndTheFilterKeep() throws SQLException {
    String model = "m PARTITION BY day EVERY MONTH" + JOINED;
    assertThat(notes(model, "stray_dates"))
        .containsExactly(
            "day: 3 rows far from the rest would make 3 segments (1970-01-01, 2025-09-01, 2099-12-01):"
                + " to leave them unbuilt, build FROM '2025-01-01' TO '2025-05-01'",
            "day: 1 row with NULL or no valid date would get a segment");
    assertThat(notes(model + "WHERE day BETWEEN '2025-01-01' AND '2025-06-30'", "stray_dates"))
        .isEmpty();
  }

  @Test
  void noRowsGiveNoBytes() throws SQLException {
    assertThat(
            warehouse
                .run(
                    "EXPLAIN BUILD MODEL m PARTITION BY day EVERY DAY"
                        + JOINED
                        + "WHERE x < 0 GROUP BY CUBE(city, x)")
                .values())
        .hasSize(4)
        .allMatch(row -> row.subList(4, 6).toString().equals("[0, 0]"));
  }

  @Test
  void changedFilesAreSampledAgain() throws SQLException {
    String explain = "EXPLAIN BUILD MODEL m" + JOINED + "GROUP BY city";
    assertThat(warehouse.run(explain).values().get(0).get(4)).hasToString("6");
    warehouse.duckdb("COPY (SELECT 1 AS id, 'one' AS city) TO '${dir}/shop.parquet'");
    assertThat(warehouse.run(explain).values().get(0).get(4)).hasToString("1");
  }

  @Test
  void aRowFilterOnAnyTableRefusesIt() throws SQLException {
    warehouse.run("CREATE MODEL m" + JOINED + "GROUP BY city");
    warehouse.run("CREATE USER ann");
    warehouse.run("GRANT QUERY ON SCHEMA main TO ann");
    warehouse.actAs("ann", Map.of());
    assertThat(warehouse.run("EXPLAIN BUILD MODEL m").values()).hasSize(2);
    assertState("42501", () -> warehouse.run("EXPLAIN BUILD MODEL other" + JOINED));
    warehouse.define("CREATE ROW FILTER f ON shop TO ann USING (land = 'k0')");
    assertState("42501", () -> warehouse.run("EXPLAIN BUILD MODEL m"));
  }

  @Test
  void whatABuildWouldRefuseIsRefused() {
    assertState("42704", () -> warehouse.run("EXPLAIN BUILD MODEL m"));
    assertState("42703", () -> warehouse.run("EXPLAIN BUILD MODEL m" + JOINED + "GROUP BY town"));
    assertState("22012", () -> warehouse.run("EXPLAIN BUILD MODEL m" + JOINED + "GROUP BY 1 / x"));
  }

  private List<String> notes(String model, String... kinds) throws SQLException {
    return warehouse.run("EXPLAIN BUILD MODEL " + model).values().stream()
        .filter(row -> List.of(kinds).contains(row.get(0)) && row.get(7) != null)
        .map(row -> row.get(2) + ": " + row.get(7))
        .toList();
  }
}
