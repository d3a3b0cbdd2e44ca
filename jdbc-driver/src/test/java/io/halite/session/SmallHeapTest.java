package io.halite.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.planner.logical.Lists;
import io.halite.testing.Child;
import io.halite.testing.Client;
import io.halite.testing.WithWarehouse;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Statements far larger than the heap, in a JVM that ends at its first OutOfMemoryError. */
class SmallHeapTest extends WithWarehouse {

  private static final int CONNECTIONS = 16;

  /** Each statement, and then its count of rows or its SQLSTATE. */
  private static final List<String> CASES =
      """
      SELECT REPEAT(name, 5000) FROM t WHERE id < 4096 => 4096
      SELECT 1 FROM t WHERE id < 4096 AND LENGTH(REPEAT(name, 3000) || 'x') > 0 => 4096
      SELECT MAX(LPAD(name, 30000, 'x')), COUNT(*) FROM t WHERE id < 4096 => 1
      SELECT DISTINCT REPEAT(name, 4000) FROM t WHERE id < 4096 => 4096
      SELECT REPEAT(name, 4000) AS wide FROM t WHERE id < 4096 ORDER BY wide LIMIT 3000 => 3000
      SELECT wide FROM page => 53200
      SELECT wide FROM wide => 2000
      SELECT wide FROM wide ORDER BY id DESC => 2000
      SELECT a.wide, b.wide FROM wide a JOIN wide b USING (id) => 2000
      SELECT LISTAGG(name || name || name) FROM t => 53200
      SELECT ARRAY_AGG(id) FROM t => 53200
      SELECT COLLECT_SET(id) FROM t => 53200
      SELECT COLLECT_SET(id % 10) FROM t => 1
      SELECT COUNT(DISTINCT name), MEDIAN(id) FROM t => 1
      SELECT a.name FROM t a, t b LIMIT 1000000 => 1000000
      SELECT SUM(id) OVER (ORDER BY name) FROM t => 53200
      SELECT LISTAGG(name ORDER BY id) OVER (ORDER BY id) FROM t WHERE id < 9000 => 53200
      SELECT MAX(REPEAT(name, 5000)) OVER (ORDER BY id) FROM t WHERE id < 4096 => 53200
      SELECT MAX(REPEAT(name, 1000)) OVER (PARTITION BY id) FROM t WHERE id < 1000 => 1000
      SELECT 1 FROM few a JOIN few b ON REPEAT(a.id || '', 500) = REPEAT(b.id || '', 500) AND a.id <= b.id => 5000
      SELECT 1 FROM few, UNNEST(STRING_SPLIT(REPEAT('x,', 30) || id, ',')) => 155000
      BUILD MODEL m => 1
      BUILD MODEL sparse => 1
      VERIFY SELECT name, COUNT(*) FROM t WHERE id < 200000 GROUP BY name => 1
      """
          .lines()
          .toList();

  @Test
  void theHostNeverRunsOutOfMemory() throws Exception {
    warehouse.table("t", "SELECT x AS id, 'name' || x AS name FROM range(800000) r(x)");
    warehouse.table("few", "SELECT x * 100 AS id FROM range(5000) r(x)");
    // DuckDB writes a row group's column as one page.
    warehouse.table("page", "SELECT repeat('w' || x, 8000) AS wide FROM range(2000) r(x)");
    warehouse.table("wide", "SELECT x AS id, repeat('w' || x, 2000) AS wide FROM range(2000) r(x)");
    warehouse.run(
        "CREATE MODEL m AS SELECT COUNT(*) FROM few JOIN t ON few.id = t.id GROUP BY name");
    // The few rows that wait for two segments each keep their row group's dictionary.
    warehouse.duckdb(
        "COPY (SELECT x AS id, DATE '2025-01-01' + (x % 2)::INTEGER AS day,"
            + " repeat('n', 800) || x % 1000 AS note FROM range(2048 * 120) r(x))"
            + " TO '${dir}/notes.parquet' (ROW_GROUP_SIZE 2048, DICTIONARY_SIZE_LIMIT 2048)");
    warehouse.declare("notes", "parquet", "${dir}/notes.parquet");
    warehouse.run(
        "CREATE MODEL sparse PARTITION BY day EVERY DAY AS"
            + " SELECT COUNT(*) FROM notes WHERE id % 1000 < 2 GROUP BY note");
    Process child =
        Child.java(SmallHeapTest.class, "-Xmx96m", "-XX:+ExitOnOutOfMemoryError").start();
    try {
      child.getOutputStream().write(folder.resolve("db").toString().getBytes(UTF_8));
      child.getOutputStream().close();
      assertThat(child.inputReader(UTF_8).lines().filter(line -> !line.startsWith("SLF4J")))
          .containsExactlyElementsOf(
              Lists.concat(
                  CASES, List.of("at once: [40000]", "threads: []", "direct memory is free")));
    } finally {
      child.destroyForcibly().onExit().join();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Path database = Path.of(new String(System.in.readAllBytes(), UTF_8));
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Client client = new Client(database)) {
      for (String line : CASES) {
        String sql = line.substring(0, line.indexOf(" => "));

        System.out.println(sql + " => " + outcome(client, sql));
      }
      System.out.println("at once: " + atOnce(database));
    }
    Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
    started.removeAll(before);
    System.out.println("threads: " + started);
    long direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
    // The JDK keeps a buffer for this thread's reads and writes.
    System.out.println(direct < 2 << 20 ? "direct memory is free" : direct + " bytes are not free");
  }

  private static Set<String> atOnce(Path database) throws InterruptedException {
    Set<String> outcomes = ConcurrentHashMap.newKeySet();
    Runnable work =
        () -> {
          try (Client client = new Client(database)) {
            outcomes.add(
                outcome(
                    client,
                    "SELECT name, COUNT(*) FROM t WHERE id < 40000 GROUP BY name ORDER BY name"));
          } catch (SQLException e) {
            outcomes.add(e.toString());
          }
        };
    List<Thread> threads = Stream.generate(() -> new Thread(work)).limit(CONNECTIONS).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    return outcomes;
  }

  private static String outcome(Client client, String sql) {
    try (Statement statement = client.connection().createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      long count = 0;
      while (rows.next()) {
        count++;
      }
      return String.valueOf(count);
    } catch (SQLException e) {
      return e.getSQLState();
    }
  }
}
