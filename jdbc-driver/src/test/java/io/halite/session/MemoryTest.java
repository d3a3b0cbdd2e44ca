package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.session.result.Result;
import io.halite.storage.Storage;
import io.halite.testing.Rows;
import io.halite.testing.WithWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Statements under a small memory_limit, and what they leave behind. */
class MemoryTest extends WithWarehouse {
  private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

  private void addFile(int month, int from, int to) throws IOException, SQLException {
    Files.createDirectories(folder.resolve("log"));
    warehouse.duckdb(
        ("COPY (SELECT make_date(2025, %d, 1) AS day, x %% 3 AS part, x %% 20011 AS page,"
                + " 'v' || x AS visitor, NULLIF(x %% 7, 0) AS cost FROM range(%d, %d) r(x))"
                + " TO '${dir}/log/%d.parquet'")
            .formatted(month, from, to, month));
  }

  private void assertAsDuckDb(String sql) throws SQLException {
    assertThat(warehouse.run(sql).agreesWith(warehouse.duckdb(sql), false)).as(sql).isTrue();
  }

  @Test
  void rebuildsDoNotFillTheCache() throws IOException, SQLException {
    addFile(1, 0, 20_000);
    try (Session session = Session.open(folder.resolve("other"), Map.of())) {
      run(session, "CREATE EXTERNAL TABLE log STORED AS PARQUET LOCATION '${dir}/log'");
      run(session, "CREATE MODEL m AS SELECT SUM(cost) FROM log GROUP BY page");
      long[] cached = new long[6];
      for (int build = 0; build < cached.length; build++) {
        run(session, "BUILD MODEL m FORCE");
        run(session, "SELECT page, SUM(cost) FROM log GROUP BY page");
        cached[build] = session.database().storage().cachedBytes();
      }
      // The query before a build may still hold the files that it replaced.
      assertThat(cached[cached.length - 1]).isPositive().isLessThanOrEqualTo(2 * cached[0]);
    }
  }

  @Test
  void queriesThatSpillAgreeWithDuckDb() throws IOException, SQLException {
    addFile(1, 0, 40_000);
    warehouse.declare("log", "parquet", "${dir}/log");
    warehouse.run("SET memory_limit = '1MB'");
    for (String sql :
        List.of(
            "SELECT visitor, SUM(cost), COUNT(*) FROM log GROUP BY visitor",
            "SELECT page, COUNT(DISTINCT visitor), MEDIAN(cost), MAX(visitor) FROM log GROUP BY 1",
            "SELECT page, MODE(visitor) FILTER (WHERE LENGTH(visitor) < 5), FIRST(cost ORDER BY visitor),"
                + " LAST(visitor ORDER BY part, page + LENGTH(visitor), visitor) FROM log GROUP BY 1",
            "SELECT page % 9000, MODE(page % 9000), COUNT(DISTINCT (cost, visitor)),"
                + " ARG_MAX(visitor, SUBSTR(visitor, 2)::INT), ARRAY_AGG(cost ORDER BY visitor) FROM log GROUP BY 1",
            // These two keys have one hashCode.
            "SELECT IF(part = 0, 'Aa', 'BB'), COUNT(DISTINCT visitor) FROM log GROUP BY 1",
            "SELECT MEDIAN(page) OVER (ORDER BY visitor) FROM log WHERE page < 500",
            "SELECT visitor FROM log ORDER BY cost DESC NULLS FIRST, visitor LIMIT 9 OFFSET 30000",
            "SELECT a.visitor, b.visitor FROM log a FULL JOIN log b ON a.page = b.page + 9000",
            "SELECT visitor FROM log WHERE 'v' || page NOT IN (SELECT visitor FROM log WHERE part ="
                + " 1)",
            "SELECT visitor, RANK() OVER (PARTITION BY page ORDER BY cost, visitor) FROM log")) {
      assertAsDuckDb(sql);
    }
  }

  /** Runs it with room to spare and with almost none, and compares both answers with DuckDB's. */
  private void assertSpills(String sql, String forDuckDb) throws SQLException {
    Rows expected = warehouse.duckdb(forDuckDb);
    for (String limit : List.of("DEFAULT", "'1MB'")) {
      warehouse.run("SET memory_limit = " + limit);
      assertThat(warehouse.run(sql).agreesWith(expected, false)).as("%s: %s", limit, sql).isTrue();
    }
    Session session = Session.open(folder.resolve("db"), Map.of());
    try {
      Execution execution = run(session, sql);
      assertThat(execution.counted(Counter.BYTES_SPILLED)).as(sql).isPositive();
      assertThat(execution.pool().reservedBytes()).as(sql).isZero();
    } finally {
      session.close();
    }
  }

  private void assertSpills(String sql) throws SQLException {
    assertSpills(sql, sql);
  }

  @Test
  void oneHugeGroupSpills() throws IOException, SQLException {
    addFile(1, 0, 60_000);
    warehouse.declare("log", "parquet", "${dir}/log");
    assertSpills(
        "SELECT COUNT(DISTINCT visitor), SUM(DISTINCT page), MEDIAN(page), MAX(visitor) FROM log");
    assertSpills(
        "SELECT NULLIF(LEAST(page, 2), 2), COUNT(DISTINCT visitor) FILTER (WHERE cost > 1),"
            + " COUNT(*), QUANTILE_CONT(page * 0.5e0, 0.9), QUANTILE_DISC(page, 0.25),"
            + " MEDIAN(DISTINCT page) FROM log GROUP BY 1 ORDER BY 3");
    assertSpills(
        "SELECT part, COUNT(DISTINCT visitor), MEDIAN(page), MEDIAN(page) FILTER (WHERE cost > 9),"
            + " SUM(cost) FROM log GROUP BY ROLLUP (part)");
    assertSpills(
        "SELECT INTERSECT_COUNT(page, cost, ARRAY[1, 2]) FROM log",
        "SELECT COUNT(*) FROM (SELECT page FROM log WHERE cost = 1 INTERSECT SELECT page FROM log"
            + " WHERE cost = 2)");
    assertThat(warehouse.fails("53200", "SELECT LISTAGG(visitor) FROM log").getMessage())
        .contains("One group", "memory_limit");
  }

  @Test
  void aRecursionSpills() throws IOException, SQLException {
    addFile(1, 0, 30_000);
    warehouse.declare("log", "parquet", "${dir}/log");
    for (String union : List.of("UNION", "UNION ALL")) {
      assertSpills(
          "WITH RECURSIVE r(visitor, n, depth) AS (SELECT visitor, cost, 0 FROM log "
              + union
              + " SELECT 'v' || (LENGTH(visitor) + n), n, CASE WHEN n = 1 THEN 3 ELSE depth + 1 END"
              + " FROM r WHERE depth < 3) SELECT COUNT(*), SUM(n), MAX(visitor) FROM r");
    }
    assertSpills(
        "WITH RECURSIVE r(n) AS (SELECT CAST(SUBSTR(visitor, 2) AS BIGINT) FROM log UNION SELECT (n"
            + " + 25000) % 100000 FROM r) SELECT COUNT(*), SUM(n) FROM r");
  }

  @Test
  void aBuildSpillsItsGroupsSortsAndDictionaries() throws IOException, SQLException {
    addFile(1, 0, 30_000);
    warehouse.declare("log", "parquet", "${dir}/log");
    warehouse.run("SET memory_limit = '1MB'");
    Files.writeString(
        folder.resolve("m.json"),
        """
        {"name": "m", "fact": "log", "partition": {"column": "day", "segment": "month"},
         "measures": {"spent": "SUM(cost)", "people": "COUNT(DISTINCT visitor)"},
         "indexes": [{"dimensions": ["part", "page"], "partition_by": ["part"]},
                     {"dimensions": ["page"], "shard_by": ["page"]}]}
        """);
    warehouse.run("CREATE MODEL FROM '${dir}/m.json'");
    warehouse.run("BUILD MODEL m");
    addFile(2, 20_000, 50_000);
    String byPage = "SELECT page, SUM(cost), COUNT(DISTINCT visitor) FROM log GROUP BY page";
    assertAsDuckDb(byPage);
    assertThat(warehouse.last("answered_by")).isEqualTo("index+source");
    warehouse.run("BUILD MODEL m");
    for (String sql :
        List.of(
            byPage,
            "SELECT COUNT(DISTINCT visitor) FROM log WHERE page IN (5, 77, 19000)",
            "SELECT page, SUM(cost) FROM log WHERE part = 1 GROUP BY page")) {
      assertAsDuckDb(sql);
      assertThat(warehouse.last("answered_by")).isEqualTo("index");
    }
    assertThat(warehouse.duckdb("SELECT COUNT(*) FROM '${dir}/**/dictionaries/*.parquet'").lines())
        .containsExactly("50000");
  }

  @Test
  void verifyComparesAnswersThatDoNotFit() throws IOException, SQLException {
    addFile(1, 0, 30_000);
    warehouse.declare("log", "parquet", "${dir}/log");
    warehouse.cube("AS SELECT SUM(cost) FROM log GROUP BY visitor");
    warehouse.run("SET memory_limit = '1MB'");
    assertThat(
            warehouse
                .run("VERIFY SELECT visitor, SUM(cost) FROM log GROUP BY 1 ORDER BY 2")
                .lines())
        .containsExactly("query, same, index, both give 30000 rows");
  }

  @Test
  void closingLeavesNoThreadFileOrMemory() throws IOException, SQLException {
    assumeTrue(Files.isDirectory(DESCRIPTORS), "open files are listed only on Linux");
    addFile(1, 0, 60_000);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Path database = folder.resolve("other");
    Session session = Session.open(database, Map.of("memory_limit", "2MB"));
    run(session, "CREATE EXTERNAL TABLE log STORED AS PARQUET LOCATION '${dir}/log'");
    run(session, "CREATE MODEL m AS SELECT SUM(cost) FROM log GROUP BY part");
    run(session, "BUILD MODEL m");
    Execution execution = session.newExecution();
    Result unread = session.execute("SELECT * FROM log ORDER BY visitor", List.of(), execution);
    assertThat(unread.batches().next()).isNotNull();
    assertThat(execution.counted(Counter.BYTES_SPILLED)).isPositive();
    List<Path> spills = descriptors(database.toRealPath(), "halite-spill");
    assertThat(spills).hasSize(1);
    assertThat(Files.getPosixFilePermissions(spills.get(0)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.readSymbolicLink(spills.get(0)).toString()).endsWith("(deleted)");

    Storage storage = session.database().storage();
    run(session, "SELECT part, SUM(cost) FROM log GROUP BY part");
    assertThat(storage.cachedBytes()).isPositive();

    session.close();

    assertThat(storage.cachedBytes()).isZero();
    assertThat(execution.pool().reservedBytes()).isZero();
    assertThat(descriptors(database.toRealPath(), "")).isEmpty();
    assertThat(descriptors(folder.toRealPath().resolve("log"), "")).isEmpty();
    Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
    started.removeAll(before);
    assertThat(started).noneMatch(thread -> thread.getName().startsWith("halite"));
  }

  private Execution run(Session session, String sql) {
    Execution execution = session.newExecution();
    try (Cursor<Batch> batches =
        session.execute(warehouse.expand(sql), List.of(), execution).batches()) {
      Batch batch = batches.next();
      while (batch != null) {
        batch = batches.next();
      }
    }
    return execution;
  }

  /** This process's open files that are under a folder and have this in their name. */
  private static List<Path> descriptors(Path under, String name) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> all = Files.list(DESCRIPTORS)) {
      for (Path descriptor : all.toList()) {
        try {
          Path file = Files.readSymbolicLink(descriptor);
          if (file.startsWith(under) && file.toString().contains(name)) {
            found.add(descriptor);
          }
        } catch (NoSuchFileException closedMeanwhile) {
          // Another thread's file, which is then not open.
        }
      }
    }
    return found;
  }
}
