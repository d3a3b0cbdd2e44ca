package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.table.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A stream's table with a history beneath it, and what users may see of the two. */
class StreamHistoryTest extends WithEventLog {
  private static final String LIVE = "sold_on >= '2025-01-03'";

  @Test
  void aRowFilterClosesTheRejectedEventsToo() throws SQLException {
    warehouse.run("CREATE USER ana");
    warehouse.run("GRANT QUERY ON DATABASE TO ana");
    TableName rejected = TableName.of("events_rejected");
    try (Session ana = session.forkAs(session.accounts().require("ana"), Map.of(), List.of())) {
      assertThat(ana.privileges(catalog.current()).condition(rejected)).isNull();
      warehouse.run("CREATE ROW FILTER own ON events TO ana USING (shop = 's1')");
      assertThat(ana.privileges(catalog.current()).condition(rejected)).isEqualTo("FALSE");
    }
  }

  @Test
  void historyAndLogEachCountOnTheirOwnSide() throws Exception {
    warehouse.table("archive", "SELECT item, sold_on, id FROM (" + ROWS.formatted(0, 450) + ")");
    define(Map.of("history", "archive", "time_column", "sold_on", "live_from", "2025-01-03"));
    append(350);
    warehouse.cube(MODEL);
    append(250);
    compactAll(null);
    warehouse.duckdb(
        "CREATE OR REPLACE VIEW events AS SELECT id, sold_on, IF(sold_on < '2025-01-03', NULL, shop)"
            + " AS shop, item FROM ("
            + ROWS.formatted(0, 600)
            + ")");
    warehouse.check("index+source", TOTALS);
    warehouse.check("source", "SELECT id, item.size FROM events WHERE shop IS NULL AND id % 9 = 0");
    warehouse.run("BUILD MODEL m");
    warehouse.check("index", TOTALS);
    assertState("2BP01", () -> warehouse.run("DROP TABLE archive CASCADE"));

    warehouse.duckdb(
        "COPY (SELECT item, sold_on, id FROM archive LIMIT 0) TO '${dir}/none.parquet'");
    warehouse.declare("archive", "parquet", "${dir}/none.parquet");
    warehouse.duckdb(
        "CREATE OR REPLACE VIEW events AS FROM ("
            + ROWS.formatted(0, 600)
            + ") WHERE sold_on >= '2025-01-03'");
    warehouse.check("any", TOTALS);
  }

  @Test
  void aPartialResultHasNoRowFromBothSides() throws Exception {
    defineWithHistory("archive");
    for (int file = 0; file < 5; file++) {
      append(100);
    }
    warehouse.run("SET min_scanned_percent = 50");
    String sql = "SELECT MAX(n), COUNT(*) < 1100 FROM (SELECT COUNT(*) n FROM events GROUP BY id)";
    assertThat(warehouse.run(sql).lines()).containsExactly("1, true");
    assertThat(warehouse.last("scanned_percent < 100")).isEqualTo(true);
  }

  @Test
  void theFiltersOfAHistoryHoldInTheStreamsTable() throws Exception {
    defineWithHistory("archive");
    warehouse.cube(MODEL);
    warehouse.run("CREATE VIEW through AS SELECT * FROM events");
    warehouse.run("CREATE USER ana");
    warehouse.run("GRANT QUERY ON DATABASE TO ana");
    warehouse.actAs("ana", Map.of("shop", "s1"));
    checkSees("TRUE");
    warehouse.define(
        "CREATE ROW FILTER own ON archive TO ana USING (shop = CONNECTION_ATTRIBUTE('shop'))");
    checkSees(LIVE + " OR shop = 's1'");
    assertThat(warehouse.last("answered_by")).isEqualTo("index");
    assertThat(warehouse.run("SELECT COUNT(*) FROM through").lines())
        .isEqualTo(warehouse.duckdb("SELECT COUNT(*) FROM events").lines());
    assertThat(warehouse.run("SELECT segment FROM sys.segments").lines()).isEmpty();

    warehouse.define("CREATE ROW FILTER own ON events TO ana USING (shop <> 's2')");
    checkSees("(" + LIVE + " OR shop = 's1') AND shop <> 's2'");
    warehouse.define("GRANT ADMIN ON events TO ana");
    checkSees(LIVE + " OR shop = 's1'");
    warehouse.define(
        "CREATE OR REPLACE ROW FILTER own ON archive TO ana USING (shop IN (SELECT MIN(shop) FROM archive))");
    checkSees(LIVE + " OR shop = 's0'");
    // The stream's table has no such column.
    warehouse.define("CREATE OR REPLACE ROW FILTER own ON archive TO ana USING (owner = 'ana')");
    checkSees(LIVE);
    warehouse.define("GRANT ADMIN ON archive TO ana");
    checkSees("TRUE");
  }

  @Test
  void aHistorysFilterHoldsUpToTheLastMicrosecondAndOnRowsWithNoTime() throws Exception {
    warehouse.table(
        "archive",
        "SELECT id, t::TIMESTAMP AS plain, (t || '+00')::TIMESTAMPTZ AS zoned FROM (VALUES"
            + " (1, '2025-01-01 00:00:00'), (2, '2025-01-02 23:59:59.999999'), (3, NULL)) v(id, t)");
    warehouse.run("CREATE USER ana");
    warehouse.run("GRANT QUERY ON DATABASE TO ana");
    warehouse.run("CREATE ROW FILTER own ON archive TO ana USING (id = 1)");
    warehouse.actAs("ana", Map.of());
    warehouse.run("SET TIME ZONE 'Asia/Tokyo'");
    for (String column : List.of("plain", "zoned")) {
      warehouse.define(
          ("CREATE OR REPLACE EXTERNAL TABLE events (id INT, plain TIMESTAMP, zoned TIMESTAMP WITH"
                  + " TIME ZONE) STORED AS KAFKA LOCATION '127.0.0.1:1/events' OPTIONS (paused 'true',"
                  + " history 'archive', time_column '%s', live_from '2025-01-03')")
              .formatted(column));
      assertThat(warehouse.define("SELECT id FROM events").lines()).hasSize(3);
      assertThat(warehouse.run("SELECT id FROM events").lines()).containsExactly("1");
    }
  }

  @Test
  void aHistorysFilterNeverReadsATableOfTheStreamsSchema() throws Exception {
    warehouse.run("CREATE SCHEMA cold");
    warehouse.duckdb("CREATE SCHEMA cold");
    defineWithHistory("cold.archive");
    warehouse.table("cold.allowed", "SELECT 's1' AS name");
    warehouse.table("allowed", "SELECT 's2' AS name");
    warehouse.run("CREATE USER ana");
    warehouse.run("GRANT QUERY ON DATABASE TO ana");
    warehouse.run(
        "CREATE ROW FILTER listed ON cold.archive TO ana USING (shop IN (SELECT name FROM allowed))");
    warehouse.run("CREATE ROW FILTER plain ON cold.archive TO ana USING (shop = 's0')");
    warehouse.actAs("ana", Map.of());
    checkSees(LIVE + " OR shop = 's0'");
  }

  @Test
  void aColumnOfTheHistoryNeedsAGrantThereToo() throws Exception {
    defineWithHistory("archive");
    warehouse.cube("AS SELECT SUM(id) FROM events GROUP BY sold_on");
    warehouse.run("CREATE USER ana");
    warehouse.run("GRANT ADMIN ON events TO ana");
    warehouse.actAs("ana", Map.of());
    assertState("42P01", () -> warehouse.run("SELECT COUNT(*) FROM events"));
    warehouse.define("GRANT QUERY (shop) ON archive TO ana");
    assertThat(warehouse.run("SELECT DISTINCT * FROM events ORDER BY 1").lines())
        .containsExactly("s0", "s1", "s2");
    assertState("42703", () -> warehouse.run("SELECT id FROM events"));
    assertState("42703", () -> warehouse.run("SELECT filename FROM events"));
    assertState("42501", () -> warehouse.run("GRANT QUERY ON MODEL m TO ana"));
    warehouse.define("GRANT QUERY ON MODEL m TO ana");
    assertThat(warehouse.run("SELECT MAX(id) FROM events").lines()).containsExactly("599");
    assertState("42703", () -> warehouse.run("SELECT item FROM events"));
  }

  /** The history has a column of its own, and both have the rows from 0 to 450. */
  private void defineWithHistory(String name) throws SQLException {
    warehouse.table(name, "SELECT *, 'ana' AS owner FROM (" + ROWS.formatted(0, 450) + ")");
    define(Map.of("history", name, "time_column", "sold_on", "live_from", "2025-01-03"));
    append(600);
  }

  private void checkSees(String condition) throws SQLException {
    warehouse.duckdb(
        "CREATE OR REPLACE VIEW events AS FROM ("
            + ROWS.formatted(0, 600)
            + ") WHERE "
            + condition);
    warehouse.check("any", TOTALS);
  }
}
