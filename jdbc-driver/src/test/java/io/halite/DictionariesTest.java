package io.halite;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The life of a global dictionary: how it grows, who may extend it, and when its files go. */
class DictionariesTest extends WithWarehouse {
  private static final String QUERY =
      "SELECT part, COUNT(DISTINCT visitor) FROM log GROUP BY ROLLUP(part)";

  /** Writes a file of one month's visits, by the visitors {@code from} up to {@code to}. */
  private void addFile(int month, int from, int to) throws IOException, SQLException {
    Files.createDirectories(folder.resolve("log"));
    warehouse.duckdb(
        "COPY (SELECT make_date(2025, "
            + month
            + ", 1) AS day, x % 3 AS part, x * 1000003 AS visitor FROM range("
            + from
            + ", "
            + to
            + ") r(x)) TO '${dir}/log/"
            + month
            + ".parquet'");
  }

  private void createModel() throws SQLException {
    warehouse.declare("log", "parquet", "${dir}/log");
    warehouse.run(
        "CREATE MODEL m PARTITION BY day EVERY MONTH AS SELECT COUNT(DISTINCT visitor),"
            + " COUNT(DISTINCT visitor) FILTER (WHERE visitor > 5) FROM log GROUP BY part");
  }

  private void check(String answeredBy) throws SQLException {
    assertThat(warehouse.run(QUERY).lines())
        .containsExactlyInAnyOrderElementsOf(warehouse.duckdb(QUERY).lines());
    assertThat(warehouse.last("answered_by")).isEqualTo(answeredBy);
  }

  private List<Path> dictionaryFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.getParent().endsWith("dictionaries")).toList();
    }
  }

  private long storedValues() throws SQLException {
    return ((Number)
            warehouse.duckdb("SELECT COUNT(*) FROM '${dir}/**/dictionaries/*.parquet'").only())
        .longValue();
  }

  @Test
  void itGrowsByItsNewValuesAndIsCompacted() throws IOException, SQLException {
    addFile(1, 0, 100);
    createModel();
    warehouse.run("BUILD MODEL m");
    for (int month = 2; month <= 10; month++) {
      addFile(month, 50 * month - 70, 50 * month + 50);
      check("index+source");
      warehouse.run("BUILD MODEL m");
      check("index");
      assertThat(storedValues()).isEqualTo(50 * month + 50);
      assertThat(dictionaryFiles()).hasSize(month <= 8 ? month : month - 8);
    }
  }

  @Test
  void itKeepsItsIdsWhenItNeedsMoreBuckets() throws IOException, SQLException {
    addFile(1, 0, 200_000);
    createModel();
    warehouse.run("BUILD MODEL m");
    addFile(2, 100_000, 300_000);
    warehouse.run("BUILD MODEL m");
    assertThat(dictionaryFiles()).hasSize(2);
    addFile(3, 190_000, 310_000);
    warehouse.reopen();
    check("index+source");
  }

  @Test
  void aForcedBuildStartsANewOneAndADropRemovesIt() throws IOException, SQLException {
    addFile(1, 0, 100);
    addFile(2, 50, 200);
    createModel();
    warehouse.run("BUILD MODEL m");
    Files.delete(folder.resolve("log/2.parquet"));
    warehouse.run("DROP SEGMENTS OF m FROM '2025-02-01' TO '2025-03-01'");
    warehouse.run("BUILD MODEL m");
    assertThat(storedValues()).isEqualTo(200);
    warehouse.run("BUILD MODEL m FORCE");
    check("index");
    assertThat(storedValues()).isEqualTo(100);
    warehouse.run("DROP MODEL m");
    warehouse.reopen();
    assertThat(dictionaryFiles()).isEmpty();
  }

  @Test
  void aFewLargeBitmapsAreCutIntoSeveralFiles() throws IOException, SQLException {
    // One id to a container takes 10 bytes, so these 52 rows take 34 MB.
    warehouse.table(
        "log",
        "SELECT x // 65536 AS part, (x % 65536 * 65536 - 2147483648)::INTEGER AS visitor FROM range(52 * 65536) r(x)");
    warehouse.cube("AS SELECT COUNT(DISTINCT visitor) FROM log GROUP BY part");
    assertThat(
            warehouse.run("SELECT COUNT(DISTINCT visitor) FROM log WHERE part IN (0, 51)").lines())
        .containsExactly("65536");
    assertThat(warehouse.last("files_read").toString()).isEqualTo("2");
    assertThat(dictionaryFiles()).isEmpty();
  }

  @Test
  void twoBuildsAtOnceAgreeOnEveryId() throws Exception {
    addFile(1, 0, 60_000);
    addFile(2, 30_000, 90_000);
    createModel();
    CyclicBarrier start = new CyclicBarrier(2);
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      for (Future<Boolean> build : threads.invokeAll(List.of(build(1, start), build(2, start)))) {
        build.get();
      }
    } finally {
      threads.shutdown();
    }
    check("index");
    assertThat(storedValues()).isEqualTo(90_000);
  }

  private Callable<Boolean> build(int month, CyclicBarrier start) {
    return () -> {
      try (Connection other = DriverManager.getConnection(warehouse.url());
          Statement statement = other.createStatement()) {
        start.await();
        return statement.execute(
            "BUILD MODEL m FROM '2025-0" + month + "-01' TO '2025-0" + (month + 1) + "-01'");
      }
    };
  }

  @Test
  void itMovesWithTheFolderAndDamageIsNoticed() throws IOException, SQLException {
    addFile(1, 0, 100);
    createModel();
    warehouse.run("BUILD MODEL m");
    addFile(2, 50, 200);
    Path file = dictionaryFiles().get(0);
    Path database = file.getParent().getParent().getParent().getParent();
    warehouse.reopen();
    byte[] bytes = Files.readAllBytes(file);
    byte[] damaged = bytes.clone();
    damaged[damaged.length / 3] ^= 1;
    Files.write(file, damaged);
    check("source");
    Files.write(file, bytes);

    warehouse.connection().close();
    Path moved = Files.move(database, folder.resolve("moved"));
    try (Halite halite = Halite.open(moved);
        Connection other = halite.getConnection();
        Statement statement = other.createStatement()) {
      try (ResultSet count = statement.executeQuery("SELECT COUNT(DISTINCT visitor) FROM log")) {
        assertThat(count.next()).isTrue();
        assertThat(count.getLong(1)).isEqualTo(200);
      }
      try (ResultSet last = statement.executeQuery("SELECT answered_by FROM sys.last_query")) {
        assertThat(last.next()).isTrue();
        assertThat(last.getString(1)).isEqualTo("index+source");
      }
    }
  }
}
