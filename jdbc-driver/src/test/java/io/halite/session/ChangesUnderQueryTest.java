package io.halite.session;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesUnderQueryTest extends WithWarehouse {
  @Test
  void aQueryStartsAgainIfItsSourceChangesBeforeItsFirstRow() throws Exception {
    warehouse.table("big", "FROM range(300000) r(x)");
    warehouse.table("t", "SELECT 0 AS version");
    warehouse.run("SET threads = 1");
    // The big table is read first, which leaves time for the small one to change after binding.
    String query =
        "SELECT SUM(v) FROM (SELECT COUNT(DISTINCT x) * 0 AS v FROM big UNION ALL SELECT version"
            + " FROM t)";
    for (int version = 1; version <= 5; version++) {
      warehouse.duckdb("COPY (SELECT " + version + " AS version) TO '${dir}/next.parquet'");
      FutureTask<String> answer = new FutureTask<>(() -> warehouse.run(query).only().toString());
      new Thread(answer).start();
      while (!answer.isDone() && !isScanning()) {
        Thread.onSpinWait();
      }
      Files.move(folder.resolve("next.parquet"), folder.resolve("t.parquet"), ATOMIC_MOVE);
      assertThat(Integer.parseInt(answer.get())).isIn(version - 1, version);
    }
  }

  private boolean isScanning() throws Exception {
    String running =
        "SELECT 1 FROM sys.last_query WHERE elapsed_ms IS NULL AND answered_by IS NOT NULL";
    return !warehouse.run(running).values().isEmpty();
  }

  @Test
  void anOpenResultKeepsTheFilesOfItsVersion() throws Exception {
    warehouse.table("t", "FROM range(100) r(x)");
    warehouse.cube("AS SELECT COUNT(*) FROM t GROUP BY x");
    List<Path> built = dataFiles();
    warehouse.run("SET batch_size = 10");
    try (ResultSet rows = firstRow("SELECT x, COUNT(*) FROM t GROUP BY x")) {
      warehouse.run("DROP MODEL m");
      assertThat(dataFiles()).isNotEmpty().isEqualTo(built);
      assertThat(rows.next()).isTrue();
    }
    warehouse.run("CREATE SCHEMA another_commit");
    assertThat(dataFiles()).isEmpty();
  }

  @Test
  void verifyModelFindsTheLayoutWhoseFileWasDamaged() throws Exception {
    warehouse.table("t", "SELECT x % 2 AS a, x AS b, x AS v FROM range(500) r(x)");
    warehouse.cube("AS SELECT AVG(v * 2) FROM t WHERE v > 0 GROUP BY ROLLUP(a, b)");
    assertThat(warehouse.run("VERIFY MODEL m").lines())
        .hasSize(2)
        .allMatch(line -> line.contains("same, index"));

    Path widest =
        Collections.max(dataFiles(), Comparator.comparing(file -> file.toFile().length()));
    Files.write(widest, new byte[(int) Files.size(widest)]);
    warehouse.reopen();
    assertThat(warehouse.run("VERIFY MODEL m").lines())
        .satisfiesExactlyInAnyOrder(
            line -> assertThat(line).contains("(a), same, index").doesNotContain("damaged"),
            line -> assertThat(line).contains("(a, b), same, source", "damaged"));
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 4096})
  void damageThatAQueryWouldMeetAfterItsFirstRowsIsFoundBeforeThem(int batchSize) throws Exception {
    String query =
        "SELECT b, SUM(v) FROM t GROUP BY b UNION ALL SELECT a, SUM(v) FROM t GROUP BY a";
    cubeWithoutItsNarrowLayout();
    warehouse.run("SET batch_size = " + batchSize);
    warehouse.run("SET threads = 1");
    assertThat(warehouse.run(query).agreesWith(warehouse.duckdb(query), false)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"EXPLAIN ANALYZE,Result: 2 rows", "VERIFY,same"})
  void otherStatementsGoRoundDamageToo(String statement, String outcome) throws Exception {
    cubeWithoutItsNarrowLayout();
    assertThat(warehouse.run(statement + " SELECT a, SUM(v) FROM t GROUP BY a").lines())
        .anyMatch(line -> line.contains(outcome));
  }

  private void cubeWithoutItsNarrowLayout() throws Exception {
    warehouse.table("t", "SELECT x % 2 AS a, x AS b, x AS v FROM range(500) r(x)");
    warehouse.cube("AS SELECT SUM(v) FROM t GROUP BY ROLLUP(a, b)");
    Files.delete(
        Collections.min(dataFiles(), Comparator.comparing(file -> file.toFile().length())));
    warehouse.reopen();
  }

  private List<Path> dataFiles() throws Exception {
    try (Stream<Path> files = Files.walk(folder.resolve("db"))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }
}
