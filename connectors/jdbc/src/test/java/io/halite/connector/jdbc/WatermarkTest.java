package io.halite.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first file outlives a refresh only if that fetched just the new rows. */
class WatermarkTest extends WithPostgres {
  private static final String ALL = "SELECT id, n, amount FROM t";
  private static final String TOTALS = "SELECT amount, COUNT(*) FROM t GROUP BY amount";

  @BeforeEach
  void fill() throws SQLException {
    postgres.execute(
        "CREATE TABLE t (id int, n int, amount int); INSERT INTO t SELECT i, i, i % 3 FROM generate_series(1, 100) i");
  }

  @Test
  void tiesNullsAndDuplicatesCountOnceAndCubesStayFresh() throws Exception {
    postgres.execute("INSERT INTO t VALUES (0, NULL, 1)");
    create("t", "table 't', watermark 'n'");
    warehouse.cube("AS SELECT COUNT(*) FROM t GROUP BY amount");
    List<Path> first = files();
    refresh("SELECT 1");
    assertThat(files()).isEqualTo(first);
    refresh("INSERT INTO t VALUES (100, 100, 1), (101, 100, 5), (0, NULL, 1), (102, 101, 5)");
    assertThat(files()).containsAll(first);
    checkSame(TOTALS);
    assertThat(warehouse.last("answered_by")).isEqualTo("index+source");
    assertThat(firstRow("BUILD MODEL m").getLong("source_rows")).isEqualTo(4);
    assertThat(lines("SELECT position FROM sys.tables")).containsExactly("watermark=101");
  }

  @ParameterizedTest
  @CsvSource({"0, false", "10, true"})
  void aLateCommitIsFoundAndCostsLittleWithinTheLookback(int lookback, boolean kept)
      throws Exception {
    try (Connection slow = postgres.connect()) {
      slow.setAutoCommit(false);
      slow.createStatement().execute("INSERT INTO t VALUES (101, 95, 7)");
      create("t", "table 't', watermark 'n', lookback '" + lookback + "'");
      slow.commit();
    }
    List<Path> first = files();
    refresh("SELECT 1");
    assertThat(files().containsAll(first)).isEqualTo(kept);
  }

  @Test
  void aKeyRewritesOnlyTheFilesOfChangedRows() throws Exception {
    create("t", "table 't', watermark 'n', key 'id'");
    List<Path> first = files();
    refresh("INSERT INTO t VALUES (101, 101, 1), (102, 102, 1)");
    refresh("UPDATE t SET n = 103, amount = 9 WHERE id = 101");
    assertThat(files()).hasSize(2).containsAll(first);
  }

  @Test
  void aChangeThatLeavesTheWatermarkAloneNeedsForce() throws Exception {
    create("t", "table 't', watermark 'n'");
    postgres.execute("UPDATE t SET amount = 50 WHERE id = 1");
    warehouse.run("REFRESH TABLE t");
    assertThat(lines("SELECT MAX(amount) FROM t")).containsExactly("2");
    warehouse.run("REFRESH TABLE t FORCE");
    checkSame(ALL);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DATE '2025-01-01' + n                                   | 36 hours
          TIMESTAMP '1960-01-01 00:00:00.000001' + n * INTERVAL '1 hour' | 2 hours
          TIMESTAMPTZ '2025-01-01 00:00:00.123456+05' + n * INTERVAL '1 second' | 2 seconds
          (n / 100.0)::numeric(30, 2)                             | 0.02
          """)
  void everyTypeOfWatermarkFetchesOnlyNewRows(String mark, String lookback) throws Exception {
    postgres.execute("CREATE VIEW v AS SELECT *, " + mark + " AS mark FROM t");
    create("t", "table 'v', watermark 'mark', lookback '" + lookback + "'");
    List<Path> first = files();
    refresh("INSERT INTO t VALUES (101, 98, 1), (102, 105, 1)");
    assertThat(files()).hasSize(2).containsAll(first);
    refresh("DELETE FROM t WHERE id = 5; INSERT INTO t VALUES (103, 6, 1)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "watermark 'n'",
        "watermark 'n', key 'id', lookback '3'",
        "watermark 'n', key 'amount'"
      })
  void anyChangesThatMoveTheWatermarkGiveTheSourcesRows(String options) throws Exception {
    create("t", "table 't', " + options);
    warehouse.cube("AS SELECT COUNT(*) FROM t GROUP BY amount");
    Random random = new Random(options.hashCode());
    for (int step = 101; step < 125; step++) {
      int id = 1 + random.nextInt(step);
      refresh(
          switch (random.nextInt(6)) {
            case 0 -> "DELETE FROM t WHERE id = " + id;
            case 1 -> "UPDATE t SET n = %d, amount = amount + 1 WHERE id = %d".formatted(step, id);
            case 2 -> "UPDATE t SET n = NULL WHERE id = " + id;
            default ->
                "INSERT INTO t VALUES (%d, %d, %d)"
                    .formatted(step, step - random.nextInt(6), id % 4);
          });
      checkSame(TOTALS);
      if (random.nextBoolean()) {
        warehouse.run("BUILD MODEL m");
      }
    }
  }

  @Test
  void aDayThatTheSourceDeletesLeavesTheCubeToo() throws Exception {
    postgres.execute("CREATE VIEW v AS SELECT *, DATE '2025-01-01' + n / 50 AS day FROM t");
    create("t", "table 'v', watermark 'n'");
    warehouse.cube("PARTITION BY day EVERY DAY AS SELECT COUNT(*) FROM t GROUP BY amount");
    refresh("DELETE FROM t WHERE n < 50");
    warehouse.run("BUILD MODEL m");
    checkSame(TOTALS);
    assertThat(warehouse.last("answered_by")).isEqualTo("index");
  }

  @Test
  void badOptionsAreRefused() {
    assertState("42703", () -> create("t", "table 't', watermark 'nn'"));
    assertState("42804", () -> create("t (n VARCHAR)", "table 't', watermark 'n'"));
    assertState("22023", () -> create("t", "table 't', watermark 'n', lookback '1 day'"));
    assertState("22023", () -> create("t", "table 't', key 'id'"));
  }

  private void refresh(String change) throws SQLException {
    postgres.execute(change);
    warehouse.run("REFRESH TABLE t");
    checkSame(ALL);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("db/_tables"))) {
      return files.sorted().toList();
    }
  }
}
