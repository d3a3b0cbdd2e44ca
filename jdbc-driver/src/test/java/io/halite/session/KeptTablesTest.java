package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.catalog.Catalog;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.model.Span;
import io.halite.segment.Dataflow;
import io.halite.segment.KeptRows;
import io.halite.storage.kept.Compactor;
import io.halite.storage.kept.KeptStore;
import io.halite.storage.kept.KeptWriter;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.TableName;
import io.halite.testing.Client;
import io.halite.testing.WithWarehouse;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A stream's log, which these tests fill themselves. DuckDB has the same rows as a view. */
class KeptTablesTest extends WithWarehouse {
  private static final TableName EVENTS = TableName.of("events");
  private static final long NOW = Times.micros(Instant.parse("2025-02-01T12:00:00Z"));
  private static final long FIRST_DAY = LocalDate.of(2025, 1, 1).toEpochDay();
  private static final List<Column> COLUMNS =
      List.of(
          new Column("id", DataType.BIGINT),
          new Column("sold_on", DataType.DATE),
          new Column("shop", DataType.VARCHAR),
          new Column(
              "item",
              DataType.struct(
                  List.of(
                      new Column("price", DataType.BIGINT), new Column("size", DataType.BIGINT)))));

  /** A hundred rows make a day, and every seventh comes two days late. */
  private static final String ROWS =
      """
      SELECT range AS id, DATE '2025-01-01' + (range // 100 - IF(range %% 7 = 0, 2, 0))::INT AS sold_on,
        's' || range %% 3 AS shop, {price: range * 2, size: range %% 5} AS item FROM range(%d, %d)""";

  private static final String LIVE = "sold_on >= '2025-01-03'";
  private static final String MODEL =
      "PARTITION BY sold_on EVERY DAY AS SELECT SUM(item.price), COUNT(DISTINCT id) FROM events"
          + " GROUP BY sold_on, shop";
  private static final String TOTALS =
      "SELECT sold_on, shop, COUNT(*), SUM(item.price), COUNT(DISTINCT id) FROM events GROUP BY 1, 2";

  private Session session;
  private Catalog catalog;
  private ExternalTable table;

  @BeforeEach
  void createTable() {
    session = Session.open(folder.resolve("db"), Map.of());
    catalog = session.database().catalog();
    define(Map.of());
  }

  @AfterEach
  void closeSession() {
    session.close();
  }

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
  void anyOrderOfAppendsCompactionsAndBuildsGivesTheRightTotals() throws Exception {
    Random random = new Random(8);
    append(5);
    warehouse.cube(MODEL);
    boolean built = true;
    for (int step = 0; step < 40; step++) {
      switch (random.nextInt(8)) {
        case 0 -> compactAll(null);
        case 1, 2 -> {
          warehouse.run("BUILD MODEL m");
          built = true;
        }
        case 3 -> {
          LocalDate day = LocalDate.ofEpochDay(FIRST_DAY + rows().nextRow() / 100);
          warehouse.run("BUILD MODEL m FROM '" + day + "' TO '" + day.plusDays(1) + "'");
        }
        default -> {
          append(1 + random.nextInt(40));
          built = false;
        }
      }
      if (step == 25) {
        warehouse.run("MERGE SEGMENTS OF m FROM '2024-12-01' TO '2025-01-03'");
      }
      assertThat(warehouse.run(TOTALS).agreesWith(warehouse.duckdb(TOTALS), false))
          .as("step %d", step)
          .isTrue();
      if (built) {
        assertThat(warehouse.last("answered_by")).as("step %d", step).isEqualTo("index");
      }
    }
    warehouse.check("any", TOTALS);
    warehouse.check("any", "SELECT id, item.size FROM events WHERE item.size = 2 AND id > 90");
  }

  @Test
  void aBuildReadsOnlyTheNewRowsOfACompactedFile() throws Exception {
    append(30);
    warehouse.cube(MODEL);
    append(20);
    compactAll(null);
    assertThat(rows().parts()).hasSize(1);
    warehouse.check("index+source", TOTALS);
    warehouse.check("index+source", "SELECT shop, SUM(item.price) FROM events GROUP BY 1");
    ResultSet built = firstRow("BUILD MODEL m");
    assertThat(built.getLong("source_rows")).isEqualTo(20);
    warehouse.check("index", TOTALS);
  }

  @Test
  void microBatchesLeaveFewRunsAndFewRecordedFiles() throws Exception {
    append(1);
    warehouse.cube("AS SELECT SUM(id) FROM events GROUP BY shop");
    for (int i = 0; i < 24; i++) {
      append(1);
      compactor(null).run(NOW, Execution.singleThreaded());
      warehouse.run("BUILD MODEL m");
    }
    Dataflow dataflow = catalog.current().dataflow("m");
    assertThat(dataflow.segments().get(0).runs()).hasSizeLessThan(6);
    assertThat(rows().parts()).hasSizeLessThan(12);
    assertThat(dataflow.files()).hasSizeLessThan(16);
    assertThat(tableFiles()).hasSameSizeAs(rows().parts());
    warehouse.check("index", "SELECT shop, SUM(id) FROM events GROUP BY 1");
  }

  @Test
  void appendsKeepCachedPlansAndRewriteOnlyTheLastPage() throws Exception {
    append(1);
    String sql = "SELECT COUNT(*) FROM events";
    warehouse.run(sql);
    long definitions = catalog.current().definitionVersion();
    for (int i = 0; i < 64; i++) {
      append(1);
    }
    KeptRows.Page full = rows().pages().get(0);
    append(1);
    assertThat(rows().pages().get(0)).isSameAs(full);
    assertThat(catalog.current().definitionVersion()).isEqualTo(definitions);
    assertThat(warehouse.run(sql).lines()).containsExactly("66");
    assertThat(warehouse.last("plan_cached")).isEqualTo(true);
  }

  @Test
  void aRunningQueryKeepsTheFilesThatCompactionReplaces() throws Exception {
    for (int i = 0; i < 4; i++) {
      append(50);
    }
    warehouse.run("SET batch_size = 3");
    warehouse.run("SET threads = 1");
    int read = 1;
    try (ResultSet open = firstRow("SELECT id FROM events")) {
      compactAll(null);
      while (open.next()) {
        read++;
      }
    }
    assertThat(read).isEqualTo(200);
    catalog.collectGarbage();
    assertThat(tableFiles()).hasSize(1);
  }

  @Test
  void retentionDropsOldFilesAndFrozenSegmentsOutliveThem() throws Exception {
    append(300);
    warehouse.cube(MODEL);
    warehouse.run("FREEZE SEGMENTS OF m TO '2025-01-04'");
    compactor("1 day").run(NOW, Execution.singleThreaded());
    assertThat(rows().rowCount()).isEqualTo(300);
    compactAll("1 day");
    assertThat(tableFiles()).isEmpty();
    assertThat(warehouse.run(TOTALS).agreesWith(warehouse.duckdb(TOTALS), false)).isTrue();
    warehouse.fails("58P01", "SELECT MAX(id) FROM events");
  }

  @Test
  void aBackupHasTheLogAndNeedsNoModificationTimes() throws Exception {
    append(100);
    warehouse.cube(MODEL);
    Path copy = folder.resolve("copy");
    warehouse.run("BACKUP TO '" + copy + "'");
    Path moved = Files.move(copy, folder.resolve("moved"));
    Files.setLastModifiedTime(
        moved.resolve(rows().parts().get(0).file().path()), FileTime.fromMillis(0));
    try (Client reader = new Client(moved, Map.of("read_only", "true"))) {
      assertThat(reader.line("SELECT COUNT(*) FROM events")).isEqualTo("100");
      assertThat(reader.answeredBy()).isEqualTo("index");
      assertThat(reader.line("SELECT MAX(id) FROM events")).isEqualTo("99");
      assertState("25006", () -> reader.run("REFRESH TABLE events"));
    }
  }

  @Test
  void aDamagedFileIsNamedAndIsNeverCompacted() throws Exception {
    append(10);
    append(10);
    Path file = folder.resolve("db").resolve(rows().parts().get(0).file().path());
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, new byte[0]);
    assertThat((Throwable) warehouse.fails("XX001", TOTALS)).hasMessageContaining(file.toString());
    compactAll(null);
    assertThat(rows().parts()).hasSize(2);
    Files.write(file, bytes);
    warehouse.check("source", TOTALS);
  }

  @Test
  void onlyPurgeDeletesTheLog() throws Exception {
    append(10);
    warehouse.table("other", "SELECT 1 AS x");
    String kafka = " STORED AS KAFKA LOCATION '127.0.0.1:1/events' OPTIONS (paused 'true')";
    String columns = "id BIGINT, sold_on DATE, shop VARCHAR, item ROW(price BIGINT, size BIGINT";
    for (String sql :
        List.of(
            "DROP TABLE events",
            "DROP TABLE events CASCADE FORCE",
            "DROP TABLE events_rejected PURGE",
            "CREATE OR REPLACE FORCE EXTERNAL TABLE events STORED AS PARQUET LOCATION '${dir}/other.parquet'",
            "CREATE OR REPLACE EXTERNAL TABLE events (id BIGINT)" + kafka,
            "CREATE OR REPLACE EXTERNAL TABLE events ("
                + columns.replace("size BIGINT", "size INT")
                + "))"
                + kafka)) {
      assertState("2BP01", () -> warehouse.run(sql));
    }
    warehouse.run(
        "CREATE OR REPLACE EXTERNAL TABLE events (note VARCHAR, "
            + columns
            + ", tag VARCHAR))"
            + kafka);
    assertThat(
            warehouse
                .run("SELECT COUNT(note), COUNT(item.tag), SUM(item.price) FROM events")
                .lines())
        .containsExactly("0, 0, 90");
    warehouse.run("DROP TABLE events PURGE");
    assertThat(warehouse.run("SELECT table_name FROM sys.tables").lines()).containsExactly("other");
    assertThat(tableFiles()).isEmpty();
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

  @Test
  void aLossFailsEveryQueryOnTheTableAndAnOutageDoesNot() throws Exception {
    append(50);
    warehouse.cube(MODEL);
    warehouse.run("CREATE VIEW through AS SELECT id FROM events");
    warehouse.run("CREATE USER ana");
    warehouse.run("GRANT QUERY (id) ON events TO ana");
    warehouse.run("CREATE USER bo");
    warehouse.run("GRANT QUERY ON through TO bo");
    warehouse.check("index", TOTALS);
    stopWith(KeptRows.LOSS);
    for (String sql :
        List.of(TOTALS, "SELECT MAX(id) FROM through", "COPY (" + TOTALS + ") TO '${dir}/x.csv'")) {
      assertThat(warehouse.fails("55000", sql).getMessage())
          .containsSubsequence("REFRESH TABLE", "events", "FORCE", "broker:1");
    }
    assertThat(warehouse.run("SELECT COUNT(*) FROM events_rejected").lines()).containsExactly("0");
    warehouse.actAs("ana", Map.of());
    assertThat(warehouse.fails("55000", "SELECT id FROM events").getMessage())
        .containsSubsequence("REFRESH TABLE", "events", "FORCE")
        .doesNotContain("broker:1");
    warehouse.actAs("bo", Map.of());
    assertThat(warehouse.fails("55000", "SELECT id FROM through").getMessage())
        .doesNotContain("main", "broker:1");
    warehouse.actAs("", Map.of());
    stopWith(ErrorCode.SOURCE_UNAVAILABLE);
    warehouse.check("index", TOTALS);
  }

  @Test
  void aBloomIndexHoldsAcrossCompaction() throws Exception {
    append(50);
    append(50);
    warehouse.run("CREATE INDEX by_id ON events USING BLOOM (shop)");
    warehouse.check("source", "SELECT id FROM events WHERE shop = 's11'");
    assertThat(warehouse.last("files_read")).hasToString("0");
    compactAll(null);
    warehouse.check("source", "SELECT id FROM events WHERE shop = 's1'");
  }

  private void define(Map<String, String> options) {
    Map<String, String> all = new HashMap<>(options);
    all.put("paused", "true");
    table = new ExternalTable(EVENTS, FileFormat.KAFKA, "127.0.0.1:1/events", all, COLUMNS);
    catalog.commit(version -> StreamTables.define(version, table, null));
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

  private void stopWith(ErrorCode code) {
    KeptRows stopped = rows().withFailure(code.error("at broker:1"));
    catalog.commit(version -> version.withKept(EVENTS, stopped));
  }

  private KeptRows rows() {
    return catalog.current().requireKept(EVENTS);
  }

  private void append(int count) throws SQLException {
    long first = rows().nextRow();
    List<List<Object>> added =
        LongStream.range(first, first + count)
            .mapToObj(
                id ->
                    List.<Object>of(
                        id,
                        FIRST_DAY + id / 100 - (id % 7 == 0 ? 2 : 0),
                        "s" + id % 3,
                        List.of(id * 2, id % 5)))
            .toList();
    try (Workspace workspace = catalog.newWorkspace("events");
        KeptWriter writer =
            new KeptStore(
                    table, session.database().storage(), workspace, Execution.singleThreaded())
                .newWriter(rows())) {
      for (Batch batch : Result.source(COLUMNS, added).batches()) {
        writer.write(batch);
      }
      // All on one day, even if the test runs at midnight.
      KeptRows longer =
          rows()
              .appending(
                  writer.finish().stream()
                      .map(part -> new KeptRows.Part(part.file(), part.firstRow(), NOW))
                      .toList());
      catalog.commit(version -> version.withKept(EVENTS, longer));
    }
    warehouse.duckdb("CREATE OR REPLACE VIEW events AS " + ROWS.formatted(0, first + count));
  }

  /** As two days from now. */
  private void compactAll(String retention) {
    compactor(retention).run(NOW + 2 * Times.DAY, Execution.singleThreaded());
    catalog.collectGarbage();
  }

  private Compactor compactor(String retention) {
    Span span = retention == null ? null : Span.parse(retention).orElseThrow();
    return new Compactor(catalog, session.database().storage(), table, span);
  }

  private List<Path> tableFiles() throws Exception {
    try (Stream<Path> files = Files.list(folder.resolve("db/_tables"))) {
      return files.toList();
    }
  }
}
