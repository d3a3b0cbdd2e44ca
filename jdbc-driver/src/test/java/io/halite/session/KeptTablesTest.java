package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.segment.Dataflow;
import io.halite.segment.KeptRows;
import io.halite.table.ExternalTable;
import io.halite.table.TableName;
import io.halite.testing.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Appends, compaction, builds and damage in a stream's log. */
class KeptTablesTest extends WithEventLog {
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
  void modelsShareTheFrozenRowsThatBothSawHoweverTheyCutTheLog() throws Exception {
    String peaks = "CREATE MODEL %s PARTITION BY sold_on EVERY DAY AS SELECT %s(id) FROM events";
    append(30);
    warehouse.cube(MODEL);
    append(30);
    compactAll(null);
    warehouse.run(peaks.formatted("highest", "MAX"));
    warehouse.run("FREEZE SEGMENTS OF m TO '2025-01-04'");
    warehouse.run("FREEZE SEGMENTS OF highest TO '2025-01-04'");
    compactAll("1 day");
    assertThat(warehouse.run("SELECT MAX(id) FROM events").lines()).containsExactly("59");

    append(30);
    warehouse.run(peaks.formatted("lowest", "MIN"));
    warehouse.run("FREEZE SEGMENTS OF lowest TO '2025-01-04'");
    compactAll("1 day");
    warehouse.fails("58P01", "SELECT MIN(id) FROM events");
  }

  @Test
  void frozenRowsDoNotPassToAnotherLogWithTheSameColumns() throws Exception {
    append(10);
    warehouse.cube(MODEL);
    warehouse.run("FREEZE SEGMENTS OF m TO '2025-01-04'");
    ExternalTable events = catalog.current().table(EVENTS).orElseThrow();
    ExternalTable twin =
        new ExternalTable(
            TableName.of("twin"),
            events.format(),
            "127.0.0.1:1/twin",
            events.options(),
            events.columns());
    catalog.commit(version -> StreamTables.define(version, twin, Map.of()));
    String moved = " MODEL m " + MODEL.replace("events", "twin");
    assertState("2BP01", () -> warehouse.run("CREATE OR REPLACE" + moved));
    warehouse.run("CREATE OR REPLACE FORCE" + moved);
    assertThat(warehouse.run("SELECT COUNT(*) FROM twin").lines()).containsExactly("0");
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

  private void stopWith(ErrorCode code) {
    KeptRows stopped = rows().withFailure(code.error("at broker:1"));
    catalog.commit(version -> version.withKept(EVENTS, stopped));
  }

  private List<Path> tableFiles() throws Exception {
    try (Stream<Path> files = Files.list(folder.resolve("db/_tables"))) {
      return files.toList();
    }
  }
}
