package io.halite.session;

import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.Halite;
import io.halite.engine.tablet.TabletWork;
import io.halite.testing.Client;
import io.halite.testing.ManyFiles;
import io.halite.testing.Rows;
import io.halite.testing.Warehouse;
import io.halite.testing.WatchedFileSystem;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Of 25 files, one never answers a tablet's read. So 96% of them are the other 24. */
class PartialScansTest {
  private static final int FILES = 25;
  private static final String STUCK = "part=17";
  private static final String COUNT = "SELECT COUNT(*) FROM sales";
  private static final String ALL_ROWS = "1000";
  private static final String WARNING =
      "Partial result: it covers at least 96% of the scan, as min_scanned_percent allows";

  @TempDir private static Path data;

  /** Its table {@code sales} lacks the stuck file. */
  private static Warehouse oracle;

  private final WatchedFileSystem files = new WatchedFileSystem();
  private final AtomicInteger stuckReads = new AtomicInteger();
  private Path database;
  private Client client;

  @BeforeAll
  static void writeFiles() throws SQLException {
    oracle = new Warehouse(data);
    ManyFiles.write(oracle, 0, FILES);
    oracle.declare("everything", "parquet", "${dir}/sales");
    oracle.table("shops", ManyFiles.SHOPS);
    String rest = "CREATE VIEW sales AS SELECT * FROM everything WHERE part <> 17";
    oracle.duckdb(rest);
    oracle.run(rest);
  }

  @AfterAll
  static void closeOracle() throws SQLException {
    oracle.close();
  }

  @BeforeEach
  void open(@TempDir Path folder) throws SQLException {
    database = files.wrap(folder.resolve("db"));
    client = new Client(database, Map.of("threads", "2", "min_scanned_percent", "96"));
    declare("sales", data.resolve("sales"));
    declare("shops", data.resolve("shops.parquet"));
    files.watch(
        (operation, path) -> {
          if (path.toString().contains(STUCK) && isInTablet()) {
            waitForInterrupt();
          }
        });
  }

  private void declare(String name, Path location) throws SQLException {
    client.run(
        "CREATE OR REPLACE EXTERNAL TABLE %s STORED AS PARQUET LOCATION '%s'"
            .formatted(name, location));
  }

  private static boolean isInTablet() {
    String name = TabletWork.class.getName();
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(name)));
  }

  private void waitForInterrupt() throws InterruptedIOException {
    stuckReads.incrementAndGet();
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    } finally {
      stuckReads.decrementAndGet();
    }
  }

  @AfterEach
  void close() throws Exception {
    Client.await(() -> stuckReads.get() == 0);
    client.close();
  }

  private String lastShare() throws SQLException {
    return client.line("SELECT scanned_percent FROM sys.last_query");
  }

  private void assertPartial(String sql, Rows expected) throws SQLException {
    Rows rows = client.run(sql);
    assertThat(rows.agreesWith(expected, false))
        .as("%s gave %s, not %s", sql, rows, expected)
        .isTrue();
    assertThat(lastShare()).as(sql).isEqualTo("96.0");
    assertThat(rows.types()).isEqualTo(oracle.run(sql).types());
  }

  @Test
  void everyMeasureIsExactOverTheTabletsThatCameIn() throws SQLException {
    for (String sql : ManyFiles.AGGREGATES) {
      assertPartial(sql, oracle.duckdb(sql));
    }
    assertPartial(ManyFiles.SKETCHES, oracle.run(ManyFiles.SKETCHES));
    assertThat(client.line("SELECT engine, rows_scanned FROM sys.last_query"))
        .isEqualTo("local, 960");
  }

  @Test
  void valuesFromTabletsMeetTheBitmapsOfACube(@TempDir Path own) throws Exception {
    try (Warehouse growing = new Warehouse(own)) {
      ManyFiles.write(growing, 0, 5);
      declare("sales", own.resolve("sales"));
      client.run(ManyFiles.MODEL);
      client.run("BUILD MODEL m");
      client.run(ManyFiles.OF_MODEL);
      assertThat(client.line("SELECT answered_by, scanned_percent FROM sys.last_query"))
          .isEqualTo("index, 100.0");

      ManyFiles.write(growing, 5, 5 + FILES);
      growing.declare("everything", "parquet", "${dir}/sales");
      growing.run("CREATE VIEW sales AS SELECT * FROM everything WHERE part <> 17");
      assertPartial(ManyFiles.OF_MODEL, growing.run(ManyFiles.OF_MODEL));
      client.run(ManyFiles.OF_MODEL);
      assertThat(client.answeredBy()).isEqualTo("index+source");
    }
  }

  @Test
  void rowGroupsOfOneFileAreTabletsToo(@TempDir Path own) throws SQLException {
    Path file = own.resolve("groups.parquet");
    oracle.duckdb(
        "COPY (SELECT i, i // 2048 AS g FROM range(20 * 2048) t (i)) TO '%s' (ROW_GROUP_SIZE 2048)"
            .formatted(file));
    declare("t", file);
    client.run("SET min_scanned_percent = 50");
    Rows groups = client.run("SELECT COUNT(*), MIN(i) - 2048 * g FROM t WHERE g >= 4 GROUP BY g");
    assertThat(groups.lines()).hasSize(4 * 2).containsOnly("2048, 0");
    assertThat(client.line("SELECT row_groups_read, row_groups_skipped FROM sys.last_query"))
        .isEqualTo("8, 4");
  }

  @Test
  void resultsThatDoNotFitInMemoryWaitOnDisk(@TempDir Path own) throws SQLException {
    Path file = own.resolve("wide.parquet");
    oracle.duckdb(
        "COPY (SELECT md5(i::TEXT) AS k FROM range(8 * 10240) t (i)) TO '%s' (ROW_GROUP_SIZE 10240)"
            .formatted(file));
    declare("t", file);
    client.run("SET min_scanned_percent = 50");
    client.run("SET memory_limit = '1MB'");
    assertThat(client.line("SELECT COUNT(*), SUM(n) FROM (SELECT COUNT(*) AS n FROM t GROUP BY k)"))
        .isEqualTo("40960, 40960");
  }

  @Test
  void theStatementTheResultAndTheHistorySaySo() throws SQLException {
    try (Statement statement = client.connection().createStatement()) {
      ResultSet rows = statement.executeQuery(COUNT);
      assertThat((Throwable) rows.getWarnings()).hasMessage(WARNING);
      assertThat((Throwable) statement.getWarnings()).hasMessage(WARNING);
      assertThat(statement.getWarnings().getSQLState()).isEqualTo("01000");
      rows.clearWarnings();
      assertThat((Throwable) rows.getWarnings()).isNull();

      assertThat((Throwable) statement.executeQuery("SELECT COUNT(*) FROM shops").getWarnings())
          .isNull();
      assertThat((Throwable) statement.getWarnings()).isNull();
    }
    client.close();
    client = new Client(database);
    assertThat(
            client.run("SELECT scanned_percent FROM sys.query_history ORDER BY query_id").lines())
        .containsExactly("96.0", "100.0");
  }

  @Test
  void anArrowSchemaSaysSo() throws Exception {
    try (Halite halite =
            Halite.open(database, Map.of("min_scanned_percent", "96", "threads", "2"));
        ArrowReader reader = halite.query(COUNT)) {
      assertThat(reader.getVectorSchemaRoot().getSchema().getCustomMetadata())
          .containsEntry("halite.scanned_percent", "96")
          .containsEntry("halite.warning", WARNING);
    }
  }

  @Test
  void explainSaysSo() throws SQLException {
    assertThat(client.run("EXPLAIN " + COUNT).lines())
        .anyMatch(line -> line.endsWith("[may stop at 96% of its tablets]"));
    assertThat(client.run("EXPLAIN ANALYZE " + COUNT).lines())
        .anyMatch(line -> line.contains("[24 of 25 tablets, in a tree of depth 1]  960 rows"))
        .contains(WARNING);
  }

  @Test
  void lookupsSubqueriesAndPlainRowsAreReadWhole() throws SQLException {
    for (String sql :
        List.of(
            "SELECT shop, (" + COUNT + ") FROM shops",
            "SELECT shop FROM shops WHERE size + 999 IN (" + COUNT + ")",
            "SELECT shop FROM shops WHERE shop + 680 NOT IN (SELECT id FROM sales GROUP BY id)",
            "SELECT COUNT(*) FROM shops JOIN (SELECT id FROM sales GROUP BY id) ON id = 680 + shop",
            "SELECT id FROM sales WHERE n = 1",
            "SELECT id FROM sales ORDER BY ABS(id - 700), id LIMIT 3")) {
      Rows expected = oracle.duckdb(sql.replace("sales", "everything"));
      assertThat(client.run(sql).agreesWith(expected, false)).as(sql).isTrue();
      assertThat(lastShare()).as(sql).isEqualTo("100.0");
    }
  }

  @Test
  void whatIsStoredOrVerifiedIsReadWhole(@TempDir Path own) throws Exception {
    Path copy = own.resolve("count.csv");
    client.run("COPY (" + COUNT + ") TO '" + copy + "'");
    assertThat(Files.readAllLines(copy)).endsWith(ALL_ROWS);
    client.run("CREATE MODEL m AS SELECT SUM(n) FROM sales GROUP BY shop");
    client.run("BUILD MODEL m");
    assertThat(client.line(COUNT)).isEqualTo(ALL_ROWS);
    assertThat(client.line("VERIFY " + COUNT)).contains(", same, index");
  }

  @Test
  void aShareThatSparesNoTabletIsTheWhole() throws SQLException {
    client.run("SET min_scanned_percent = 96.01");
    assertThat(client.line(COUNT)).isEqualTo(ALL_ROWS);
    assertThat(lastShare()).isEqualTo("100.0");
  }

  @Test
  void aTabletsErrorIsTheQuerys() throws SQLException {
    assertState("22012", () -> client.run("SELECT SUM(1 / (id - 100)) FROM sales"));
    assertThat(lastShare()).isEqualTo("null");
  }

  @Test
  void aQueryThatWaitsForATabletCanBeCancelled() throws Exception {
    files.watch(
        (operation, path) -> {
          if (isInTablet()) {
            waitForInterrupt();
          }
        });
    try (Statement statement = client.connection().createStatement()) {
      CompletableFuture<SQLException> failure =
          CompletableFuture.supplyAsync(
              () -> assertState("57014", () -> statement.executeQuery(COUNT)));
      Client.await(() -> stuckReads.get() > 0);
      statement.cancel();
      assertThat((Throwable) failure.get()).hasMessage("The statement was cancelled");
    }
  }

  @Test
  void aUserWithARowFilterIsToldOnlyTheShareTheyAskedFor() throws SQLException {
    client.run("CREATE USER app PASSWORD 'a long password'");
    client.run("GRANT SELECT ON sales TO app");
    client.run("CREATE ROW FILTER own ON sales TO app USING (shop = 1)");
    try (Halite owner = Halite.open(database, Map.of("min_scanned_percent", "93", "threads", "2"));
        Halite app = owner.as("app", Map.of());
        Connection connection = app.getConnection();
        Statement statement = connection.createStatement()) {
      assertThat(Rows.read(statement.executeQuery(COUNT)).only()).isEqualTo(192L);
      assertThat((Throwable) statement.getWarnings()).hasMessageContaining("at least 93%");
      String last = "SELECT engine, scanned_percent FROM sys.last_query";
      assertThat(Rows.read(statement.executeQuery(last)).lines()).containsExactly("null, 93.0");
    }
  }

  @Test
  void badValuesAreRefused() throws SQLException {
    for (String value : List.of("0", "100.01", "-5", "'NaN'", "'98%'", "99.999", "''")) {
      assertThat(
              (Throwable)
                  assertState("22023", () -> client.run("SET min_scanned_percent = " + value)))
          .hasMessageStartingWith("min_scanned_percent must be a number above 0 and at most 100");
    }
    assertState("22023", () -> client.run("SET spark_min_rows = -1"));
    assertState("22023", () -> client.run("SET spark_tree_depth = 0"));
    assertState("22023", () -> client.run("SET spark_tree_depth = 9"));
    client.run("SET min_scanned_percent = DEFAULT");
    assertThat(client.line(COUNT)).isEqualTo(ALL_ROWS);
  }
}
