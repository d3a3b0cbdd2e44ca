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

class ChangesUnderQueryTest extends WithWarehouse {
  @Test
  void aQueryStartsAgainIfItsSourceChangesBeforeItsFirstRow() throws Exception {
    warehouse.table("big", "FROM range(300000) r(x)");
    warehouse.table("t", "SELECT 0 AS version");
    warehouse.run("SET threads = 1");
    // The big table is read first, which leaves time for the small one to change after binding.
    String query =
        "SELECT SUM(v) FROM (SELECT COUNT(DISTINCT x) * 0 AS v FROM big UNION ALL SELECT version FROM t)";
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
            line -> assertThat(line).contains("(a), same, index"),
            line -> assertThat(line).contains("(a, b), different, index, indexes fail with XX001"));
  }

  private List<Path> dataFiles() throws Exception {
    try (Stream<Path> files = Files.walk(folder.resolve("db"))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }
}
