package io.halite.server.testing;

import static java.util.stream.Collectors.joining;

import io.halite.testing.Client;
import io.halite.testing.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A base for tests that each start a server, with the table {@code t} of the numbers below 1000.
 */
@Timeout(120)
public abstract class WithServer {
  /** It would take days. */
  protected static final String ENDLESS =
      "SELECT MAX(a.x + b.x - c.x + d.x - e.x) FROM t a, t b, t c, t d, t e";

  /** Its build would too. */
  protected static final String ENDLESS_MODEL =
      "CREATE MODEL endless AS SELECT COUNT(*) FROM t JOIN t a ON t.k = a.k JOIN t b ON t.k = b.k"
          + " JOIN t c ON t.k = c.k JOIN t d ON t.k = d.k GROUP BY t.k";

  /** It fails after more rows than a reply holds back. */
  protected static final String FAILS_LATE =
      "SELECT a.x * 1000003 + b.x, REPEAT('.', 20) || a.x FROM t a, t b WHERE b.x < 20"
          + " UNION ALL SELECT 1 / (x - x), '' FROM t";

  @TempDir protected Path folder;
  protected Served served;

  protected final void start(Served started) throws IOException, SQLException {
    served = started;
    Path file = folder.resolve("t.csv");
    Files.writeString(
        file,
        IntStream.range(0, 1000)
            .mapToObj(x -> x + "," + x % 3)
            .collect(joining("\n", "x,k\n", "")));
    run("CREATE EXTERNAL TABLE t STORED AS CSV LOCATION '" + file + "'");
  }

  /**
   * Runs statements beside the server, out of reach of its limits, and gives the last one's rows.
   */
  protected final List<String> run(String... statements) throws SQLException {
    try (Client client = new Client(folder.resolve("db"))) {
      List<String> lines = List.of();
      for (String sql : statements) {
        lines = client.run(sql).lines();
      }
      return lines;
    }
  }

  protected static List<String> lines(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return Rows.read(statement.executeQuery(sql)).lines();
    }
  }

  /** Waits until the history has this many endless queries that meet a condition. */
  protected final void awaitEndless(int count, String condition) throws Exception {
    String sql = "SELECT 1 FROM sys.query_history WHERE query = '" + ENDLESS + "' AND " + condition;
    Client.await(() -> run(sql).size() == count);
  }

  @AfterEach
  final void stopServer() {
    if (served != null) {
      served.close();
    }
  }
}
