package io.halite.spark;

import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.sample.Sample;
import io.halite.sample.SampleFiles;
import io.halite.sample.tpch.Tpch;
import io.halite.spark.StallingStore.Marker;
import io.halite.testing.Client;
import io.halite.testing.ManyFiles;
import io.halite.testing.Rows;
import io.halite.testing.Warehouse;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On two worker processes, with every scan large enough for them. */
@Tag("cluster")
class SparkQueriesTest {
  private static final int FILES = 25;
  private static final String TOTALS = "SELECT COUNT(*), SUM(amount), COUNT(DISTINCT buyer) FROM ";

  @TempDir private static Path folder;
  private static Warehouse warehouse;

  /** The folder of one of the files of {@code stored}, which are those of {@code sales}. */
  private static Path slow;

  @BeforeAll
  static void connect() throws Exception {
    warehouse = new Warehouse(folder);
    ManyFiles.write(warehouse, 0, FILES);
    warehouse.declare("sales", "parquet", "${dir}/sales");
    warehouse.table("shops", ManyFiles.SHOPS);
    warehouse.run(
        "CREATE EXTERNAL TABLE stored STORED AS PARQUET LOCATION '%s'"
            .formatted(StallingStore.url(folder.resolve("sales"))));
    slow = folder.resolve("sales/part=17");
    TestCluster.get().attach(warehouse);
  }

  @AfterAll
  static void disconnect() throws SQLException {
    warehouse.close();
  }

  @BeforeEach
  void sendEverything() throws SQLException {
    warehouse.actAs("", Map.of());
    warehouse.run("SET spark_min_rows = 0");
    warehouse.run("SET spark_tree_depth = auto");
    warehouse.run("SET min_scanned_percent = 100");
  }

  @AfterEach
  void nothingIsLeftRunningOrKept() throws Exception {
    Marker.STALLS.in(slow).delete();
    try (SparkCluster cluster = TestCluster.get().open()) {
      Client.await(() -> cluster.context().statusTracker().getActiveJobIds().length == 0);
      Client.await(() -> !Marker.STALLED.in(slow).exists());
      assertThat(cluster.context().getPersistentRDDs()).isEmpty();
    }
  }

  private static Rows locally(Warehouse on, String sql) throws SQLException {
    on.run("SET engine = local");
    try {
      return on.run(sql);
    } finally {
      on.run("SET engine = spark");
    }
  }

  private static void check(Warehouse on, String engine, String sql, Rows expected)
      throws SQLException {
    Rows rows = on.run(sql);
    assertThat(on.last("engine")).as(sql).isEqualTo(engine);
    assertThat(rows.agreesWith(expected, false))
        .as("%s gave %s, not %s", sql, rows, expected)
        .isTrue();
    assertThat(rows.types()).as(sql).isEqualTo(locally(on, sql).types());
  }

  private static void check(String engine, String sql) throws SQLException {
    check(warehouse, engine, sql, warehouse.duckdb(sql));
  }

  private static String plan(String explain) throws SQLException {
    return String.join("\n", warehouse.run(explain).lines());
  }

  private static File mark(Marker marker) throws Exception {
    return Files.writeString(marker.in(slow).toPath(), "").toFile();
  }

  @Test
  void everyMeasureMergesUpATreeOfAnyDepth() throws SQLException {
    for (String sql : ManyFiles.AGGREGATES) {
      check("spark", sql);
    }
    for (int depth : List.of(1, 2, 3)) {
      warehouse.run("SET spark_tree_depth = " + depth);
      check("spark", ManyFiles.AGGREGATES.get(depth - 1));
      check(warehouse, "spark", ManyFiles.SKETCHES, locally(warehouse, ManyFiles.SKETCHES));
    }
    check("spark", ManyFiles.AGGREGATES.get(0));
    assertThat(plan("EXPLAIN ANALYZE " + TOTALS + "sales WHERE part < 8"))
        .contains("[on Spark; 8 of 8 tablets, in a tree of depth 3]  320 rows")
        .contains("Scanned: 320 rows; files: 8 read, 17 skipped; row groups: 8 read, 0 skipped");
  }

  @Test
  void tpchGivesTheLocalEnginesRows(@TempDir Path own) throws Exception {
    SampleFiles files = SampleFiles.generate(new Tpch(), 0.002, own);
    try (Warehouse tpch = new Warehouse(own)) {
      for (String table : files.tables()) {
        tpch.declare(table, "parquet", files.folder().resolve(table).toString());
      }
      TestCluster.get().attach(tpch);
      tpch.run("SET spark_min_rows = 0");
      for (Sample.Query query : files.sample().queries()) {
        check(tpch, "spark", query.sql(), tpch.duckdb(query.sql()));
      }
    }
  }

  @Test
  void aCubeStaysHereAndItsBitmapsMeetTheTabletsValues(@TempDir Path own) throws Exception {
    try (Warehouse growing = new Warehouse(own)) {
      ManyFiles.write(growing, 0, 3);
      growing.declare("sales", "parquet", "${dir}/sales");
      growing.run(ManyFiles.MODEL);
      growing.run("BUILD MODEL m");
      TestCluster.get().attach(growing);
      growing.run("SET spark_min_rows = 0");
      growing.run("SET spark_tree_depth = 2");
      growing.run(ManyFiles.OF_MODEL);
      assertThat(growing.last("answered_by || ' ' || engine")).isEqualTo("index local");

      ManyFiles.write(growing, 3, 9);
      growing.run("SET indexes = off");
      Rows expected = locally(growing, ManyFiles.OF_MODEL);
      growing.run("SET indexes = on");
      check(growing, "spark", ManyFiles.OF_MODEL, expected);
      assertThat(growing.last("answered_by")).isEqualTo("index+source");
    }
  }

  @Test
  void selectiveFiltersAndFirstRowsRunThereToo() throws SQLException {
    String few = "SELECT id, buyer, tags, place FROM sales WHERE id % 50 = 1";
    check("spark", few);
    assertThat(warehouse.run(few).lines()).isEqualTo(locally(warehouse, few).lines());
    check("spark", "SELECT id, city FROM sales JOIN shops USING (shop) WHERE size = 1 AND n = 2");
    check("spark", "SELECT id, buyer FROM sales ORDER BY amount DESC, id LIMIT 5 OFFSET 2");

    check("spark", "SELECT id FROM sales WHERE id % 2 = 0 LIMIT 3 OFFSET 1");
    warehouse.run("SELECT id FROM sales WHERE id % 2 = 0 LIMIT 3");
    assertThat((Long) warehouse.last("rows_scanned")).isLessThan(200);
  }

  @Test
  void whatWouldGainNothingStaysHereAndExplainSaysWhy() throws Exception {
    check("local", "SELECT id FROM sales");
    check("local", "SELECT id FROM sales WHERE id % 2 = 0");
    assertThat(plan("EXPLAIN ANALYZE SELECT id FROM sales WHERE id % 2 = 0"))
        .contains("[local: much of its first tablets passed the filters]  500 rows")
        .contains("Scanned: 1,000 rows; files: 25 read");

    warehouse.run("SET spark_min_rows = 500");
    assertThat(plan("EXPLAIN " + TOTALS + "sales")).contains("[on Spark]");
    String pruned = TOTALS + "sales JOIN shops ON id = size";
    check("local", pruned);
    assertThat(plan("EXPLAIN ANALYZE " + pruned))
        .contains("[local: about 40 rows are fewer than spark_min_rows]");

    assertThat(plan("EXPLAIN SELECT MAX(pg_get_userbyid(id)) FROM sales"))
        .contains("[local: it calls a function that belongs to the connection]");
  }

  @Test
  void workersAreNeverToldOfTheDatabasesFolder() throws Exception {
    warehouse.run("SET spark_min_rows = 0");
    Files.copy(folder.resolve("shops.parquet"), folder.resolve("db/own.parquet"));
    warehouse.declare("own", "parquet", "${dir}/db/own.parquet");
    check("local", "SELECT SUM(size) FROM own");
    assertThat(plan("EXPLAIN SELECT SUM(size) FROM own"))
        .contains("[local: it has files in the database's folder]");
    check("spark", "SELECT SUM(size) FROM sales JOIN own USING (shop)");
  }

  @Test
  void textFilesAreCutTheSameWayOnEveryWorker() throws SQLException {
    for (String format : List.of("csv", "json")) {
      warehouse.duckdb(
          "COPY (SELECT id, buyer || e'\\n\"' AS buyer, n FROM sales) TO '${dir}/t."
              + format
              + "'");
      warehouse.declare("t", format, "${dir}/t." + format);
      warehouse.run("SET batch_size = 3");
      try {
        check("spark", "SELECT n, COUNT(*), SUM(id), MAX(buyer) FROM t GROUP BY n");
        assertThat(plan("EXPLAIN ANALYZE SELECT SUM(id) FROM t"))
            .containsPattern("(\\d\\d|[4-9]) tablets");
      } finally {
        warehouse.run("SET batch_size = DEFAULT");
      }
    }
  }

  @Test
  void aConnectorsFilesAreTabletsToo() throws Exception {
    OrcFiles.write(folder.resolve("numbers/a.orc"), 1000);
    OrcFiles.write(folder.resolve("numbers/b.orc"), 10);
    warehouse.run("CREATE EXTERNAL TABLE numbers STORED AS ORC LOCATION '${dir}/numbers'");
    check(
        warehouse,
        "spark",
        "SELECT COUNT(*), SUM(x) FROM numbers WHERE x < 100",
        warehouse.duckdb("SELECT 110, 4950 + 45"));
  }

  @Test
  void anErrorKeepsItsStateAndMessage() throws SQLException {
    warehouse.run("SET spark_tree_depth = 2");
    Map<String, String> states =
        Map.of(
            "SELECT SUM(1 / (id - 700)) FROM sales", "22012",
            "SELECT MAX(CAST(buyer AS INT)) FROM sales WHERE id = 701", "22P02",
            "SELECT 1 / (id - 700) FROM sales WHERE id % 100 = 0", "22012",
            "SELECT shop, (SELECT id FROM sales WHERE id % 300 = 0) FROM shops", "21000");
    states.forEach(
        (sql, state) ->
            assertThat((Throwable) assertState(state, () -> warehouse.run(sql)))
                .hasMessage(assertState(state, () -> locally(warehouse, sql)).getMessage()));
    // As it is locally, the failing row is never reached.
    check(
        warehouse,
        "spark",
        "SELECT id + 0 / (id - 100) FROM sales WHERE id % 50 = 0 LIMIT 1",
        warehouse.duckdb("SELECT 0.0::DOUBLE"));
  }

  @Test
  void aRowFilterHoldsOnTheWorkers() throws SQLException {
    warehouse.run("CREATE USER app PASSWORD 'a long password'");
    warehouse.run("GRANT SELECT ON stored TO app");
    warehouse.run("CREATE ROW FILTER mine ON stored TO app USING (shop = 1)");
    warehouse.actAs("app", Map.of());
    warehouse.run("SET engine = spark");
    warehouse.run("SET spark_min_rows = 0");
    // It would fail on a hidden row.
    String sql = "SELECT COUNT(*), SUM(id) FROM stored WHERE 10 / (shop - 2) < 0";
    assertThat(warehouse.run(sql).lines())
        .isEqualTo(warehouse.duckdb("SELECT COUNT(*), SUM(id) FROM sales WHERE shop = 1").lines());
    assertThat(warehouse.last("engine")).isNull();
    assertState("42P01", () -> warehouse.run(TOTALS + "sales"));
    assertThat(
            warehouse
                .define("SELECT engine FROM sys.query_history WHERE query = '" + sql + "'")
                .only())
        .isEqualTo("spark");
  }

  @Test
  void aStragglerIsDispatchedAgainAndCountsOnce() throws Exception {
    for (Marker marker : List.of(Marker.STALLS_ONCE, Marker.FAILS_ONCE)) {
      warehouse.run("SET spark_tree_depth = " + (marker == Marker.STALLS_ONCE ? 2 : 1));
      File file = mark(marker);
      Rows rows = warehouse.run(TOTALS + "stored");
      assertThat(file).doesNotExist();
      assertThat(rows.lines()).isEqualTo(warehouse.duckdb(TOTALS + "sales").lines());
      assertThat(warehouse.run("SELECT rows_scanned, scanned_percent FROM sys.last_query").lines())
          .containsExactly("1000, 100.0");
    }
  }

  @Test
  void aTabletThatNeverComesIsLeftOut() throws Exception {
    mark(Marker.STALLS);
    warehouse.run("SET min_scanned_percent = 96");
    for (int depth : List.of(1, 3)) {
      warehouse.run("SET spark_tree_depth = " + depth);
      try (Statement statement = warehouse.connection().createStatement()) {
        assertThat(Rows.read(statement.executeQuery(TOTALS + "stored")).lines())
            .isEqualTo(warehouse.duckdb(TOTALS + "sales WHERE part <> 17").lines());
        assertThat((Throwable) statement.getWarnings()).hasMessageContaining("at least 96%");
      }
      assertThat(warehouse.run("SELECT engine, scanned_percent FROM sys.last_query").lines())
          .containsExactly("spark, 96.0");
    }
  }

  @Test
  void cancellingAndTimingOutEndTheJob() throws Exception {
    mark(Marker.STALLS);
    try (Statement statement = warehouse.connection().createStatement()) {
      CompletableFuture<SQLException> failure =
          CompletableFuture.supplyAsync(
              () -> assertState("57014", () -> statement.executeQuery(TOTALS + "stored")));
      Client.await(() -> Marker.STALLED.in(slow).exists());
      statement.cancel();
      assertThat((Throwable) failure.get()).hasMessage("The statement was cancelled");

      statement.setQueryTimeout(1);
      assertThat((Throwable) assertState("57014", () -> statement.executeQuery(TOTALS + "stored")))
          .isInstanceOf(SQLTimeoutException.class);
    }
  }
}
