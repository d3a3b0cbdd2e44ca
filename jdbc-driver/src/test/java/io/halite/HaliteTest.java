package io.halite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.jdbc.HaliteConnection;
import io.halite.testing.Warehouse;
import io.halite.testing.WithWarehouse;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

class HaliteTest extends WithWarehouse {
  @Test
  void arrowHoldsEveryType() throws Exception {
    Object[] values = {
      true,
      (byte) -1,
      (short) -2,
      -3,
      -4L,
      1.5f,
      2.5,
      new BigDecimal("-1.25"),
      new BigDecimal("-12345678901234567890123.5"),
      "🐢",
      new byte[] {1, 2},
      LocalDate.ofEpochDay(-5),
      LocalTime.ofSecondOfDay(1),
      LocalDateTime.parse("2025-01-01T00:00:00.000001"),
      Instant.ofEpochSecond(2),
      Period.ofMonths(14),
      Duration.ofSeconds(3),
      List.of(1, 2),
      connection.createStruct("pair", new Object[] {7, null}),
      null
    };
    try (Halite halite = Halite.open(folder.resolve("db"));
        ArrowReader reader = halite.query("SELECT ?" + ", ?".repeat(values.length - 1), values)) {
      assertThat(reader.loadNextBatch()).isTrue();
      assertThat(reader.getVectorSchemaRoot().getFieldVectors())
          .extracting(
              vector ->
                  vector.getObject(0) instanceof byte[] bytes
                      ? Arrays.toString(bytes)
                      : String.valueOf(vector.getObject(0)))
          .containsExactly(
              "true",
              "-1",
              "-2",
              "-3",
              "-4",
              "1.5",
              "2.5",
              "-1.25",
              "-12345678901234567890123.5",
              "🐢",
              "[1, 2]",
              "-5",
              "1000000",
              "2025-01-01T00:00:00.000001",
              "2000000",
              "P14M PT0S",
              "P0D PT3S",
              "[1,2]",
              "{\"EXPR$0\":7}",
              "null");
      assertThat(reader.loadNextBatch()).isFalse();
    }
  }

  @Test
  void arrowBatchesStreamIntoTheCallersMemory() throws Exception {
    warehouse.table(
        "t",
        "SELECT x, CASE WHEN x % 3 > 0 THEN repeat('a', x % 50) END AS text FROM range(1000) r(x)");
    try (RootAllocator allocator = new RootAllocator();
        Halite halite = Halite.open(folder.resolve("db"), Map.of("batch_size", "64"))) {
      List<List<Object>> rows = new ArrayList<>();
      try (ArrowReader reader = halite.query(allocator, "SELECT x, text FROM t")) {
        VectorSchemaRoot batch = reader.getVectorSchemaRoot();
        while (reader.loadNextBatch()) {
          assertThat(batch.getRowCount()).isLessThanOrEqualTo(64);
          for (int i = 0; i < batch.getRowCount(); i++) {
            rows.add(
                Arrays.asList(
                    batch.getVector(0).getObject(i),
                    Objects.toString(batch.getVector(1).getObject(i), null)));
          }
        }
      }
      assertThat(rows).isEqualTo(warehouse.duckdb("FROM t").values());
      assertThat(allocator.getAllocatedMemory()).isZero();

      assertState("42P01", () -> halite.query("SELECT * FROM absent"));
      try (ArrowReader reader = halite.query("SELECT 1 / (64 - x) FROM t")) {
        assertThat(reader.loadNextBatch()).isTrue();
        assertThatThrownBy(reader::loadNextBatch)
            .isInstanceOf(IOException.class)
            .hasCauseInstanceOf(SQLDataException.class);
      }
    }
  }

  @Test
  void connectionsStartWithItsSettingsAndOutliveIt() throws Exception {
    Halite halite = Halite.open(folder.resolve("other"), Map.of("schema", "sys"));
    try (Connection first = halite.getConnection()) {
      first.setSchema("main");
      try (Connection second = halite.getConnection()) {
        assertThat(second.getSchema()).isEqualTo("sys");
      }
      halite.close();
      assertState("08003", halite::getConnection);
      assertThat(first.createStatement().execute("SHOW TABLES")).isTrue();
    }
  }

  @Test
  void aBuildReportsItsProgress() throws Exception {
    warehouse.table("t", "FROM range(10) r(x)");
    var heard = new ConcurrentLinkedQueue<String>();
    connection
        .unwrap(HaliteConnection.class)
        .setBuildListener(
            (model, stage, done, total) -> heard.add(model + (done == total ? " done" : " busy")));
    warehouse.cube("AS SELECT COUNT(*) FROM t GROUP BY x");
    assertThat(heard).startsWith("m busy").endsWith("m done");
  }

  @Test
  void theLastConnectionLeavesNoThreadOrOpenFile() throws Exception {
    warehouse.table("t", "SELECT x % 100 AS k, x FROM range(300000) r(x)");
    warehouse.run("SET threads = 3");
    warehouse.cube("AS SELECT SUM(x) FROM t GROUP BY k");
    Statement timed = connection.createStatement();
    timed.setQueryTimeout(60);
    assertThat(timed.executeQuery("SELECT k, SUM(x) FROM t GROUP BY k").next()).isTrue();
    ResultSet abandoned = firstRow("SELECT * FROM t");
    assertThat(ourThreads()).isNotEmpty().allMatch(Thread::isDaemon);
    connection.close();
    assertState("24000", abandoned::next);
    assertThat(ourThreads()).isEmpty();
    Path handles = Path.of("/proc/self/fd");
    if (Files.isDirectory(handles)) {
      try (Stream<Path> open = Files.list(handles)) {
        assertThat(open.map(HaliteTest::target)).noneMatch(file -> file.startsWith(folder));
      }
    }
  }

  private static List<Thread> ourThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("halite-"))
        .toList();
  }

  private static Path target(Path handle) {
    try {
      return Files.readSymbolicLink(handle);
    } catch (IOException closedMeanwhile) {
      return handle;
    }
  }

  @Test
  void aMovedDatabaseAnswersFromItsCubes() throws Exception {
    warehouse.table("outside", "SELECT x AS id, 'n' || x % 3 AS name FROM range(10) r(x)");
    warehouse.duckdb(
        "COPY (SELECT x % 10 AS id, x FROM range(100) r(x)) TO '${dir}/db/inside.parquet'");
    warehouse.declare("inside", "parquet", "${dir}/db/inside.parquet");
    String query = "SELECT name, SUM(x) FROM inside i JOIN outside o ON i.id = o.id GROUP BY name";
    warehouse.cube("AS " + query);
    var expected = warehouse.duckdb(query);
    connection.close();

    Path moved = Files.createDirectory(folder.resolve("elsewhere"));
    Files.move(folder.resolve("db"), moved.resolve("db"));
    try (Warehouse reopened = new Warehouse(moved)) {
      reopened.checkAgainst(expected, "index", query);
    }
  }
}
