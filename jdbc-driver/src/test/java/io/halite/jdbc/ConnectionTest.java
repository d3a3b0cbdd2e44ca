package io.halite.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.halite.testing.Rows;
import io.halite.testing.Warehouse;
import io.halite.testing.WithWarehouse;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sqlline.SqlLine;

class ConnectionTest extends WithWarehouse {
  @Test
  void theUrlAndPropertiesCarrySettings() throws Exception {
    warehouse.table("t", "SELECT 1 AS k, 2 AS x");
    warehouse.cube("AS SELECT SUM(x) FROM t GROUP BY k");
    Properties info = new Properties();
    info.setProperty("user", "someone");
    info.setProperty("ApplicationName", "a tool");
    info.setProperty("indexes", "off");
    info.setProperty("time_zone", "Europe/Paris");
    try (Connection other =
        DriverManager.getConnection(warehouse.url() + ";timeZone=asia/tokyo;schema=SYS;", info)) {
      assertThat(other.unwrap(HaliteConnection.class).getTimeZone().getID())
          .isEqualTo("Asia/Tokyo");
      other.createStatement().execute("SELECT SUM(x) FROM main.t");
      assertThat(
              Rows.read(other.createStatement().executeQuery("SELECT answered_by FROM last_query"))
                  .only())
          .isEqualTo("source");
      assertThat(other.getSchema()).isEqualTo("sys");
    }
  }

  @Test
  void aBadUrlSaysWhatIsWrong() throws Exception {
    assertThat(refusal("42704", warehouse.url() + ";thread=2"))
        .contains("did you mean \"threads\"");
    assertThat(refusal("22023", warehouse.url() + ";time_zone=Europe/Pariss"))
        .contains("\"Europe/Paris\"");
    assertThat(refusal("22023", warehouse.url() + ";indexes='on")).contains("key=value");
    assertThat(refusal("22023", "jdbc:halite:")).contains("folder");
    assertThat(refusal("58030", "jdbc:halite:" + Files.createFile(folder.resolve("file"))))
        .contains("not a folder");
  }

  private static String refusal(String state, String url) {
    return assertState(state, () -> DriverManager.getConnection(url)).getMessage();
  }

  @Test
  void manyThreadsShareAPoolAndAConnectionWhileTheCubeIsRebuilt() throws Exception {
    warehouse.table("t", "SELECT x % 50 AS k, 1 AS v FROM range(5000) r(x)");
    warehouse.cube("AS SELECT SUM(v) FROM t GROUP BY k");
    ExecutorService threads = Executors.newFixedThreadPool(6);
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(warehouse.url());
      pool.setAutoCommit(false);
      pool.setMaximumPoolSize(3);
      List<Future<Long>> sums =
          IntStream.range(0, 600)
              .mapToObj(
                  i ->
                      threads.submit(
                          () -> {
                            try (Connection pooled = pool.getConnection();
                                Statement statement =
                                    (i % 2 == 0 ? pooled : connection).createStatement()) {
                              if (i % 100 == 50) {
                                statement.executeUpdate("BUILD MODEL m FORCE");
                              }
                              ResultSet sum =
                                  statement.executeQuery(
                                      "SELECT SUM(v) FROM t WHERE k <= " + i % 50);
                              assertThat(sum.next()).isTrue();
                              return sum.getLong(1);
                            }
                          }))
              .toList();
      for (int i = 0; i < sums.size(); i++) {
        assertThat(sums.get(i).get()).isEqualTo(100L * (i % 50 + 1));
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(warehouse.run("SELECT DISTINCT answered_by FROM sys.query_history").only())
        .isEqualTo("index");
  }

  @Test
  void twoDatabasesAndTheHostsCalciteKeepApart() throws Exception {
    Class.forName("org.apache.calcite.jdbc.Driver");
    try (Warehouse second = new Warehouse(Files.createDirectory(folder.resolve("second")));
        Connection calcite = DriverManager.getConnection("jdbc:calcite:")) {
      warehouse.table("t", "SELECT 7 AS x");
      second.table("t", "SELECT 9 AS x");
      assertThat(warehouse.run("SELECT x / 2 FROM t").only()).isEqualTo(3.5);
      assertThat(second.run("SELECT x / 2 FROM t").only()).isEqualTo(4.5);
      ResultSet stock =
          calcite.createStatement().executeQuery("SELECT x / 2 AS half FROM (VALUES (7)) t(x)");
      assertThat(stock.next()).isTrue();
      assertThat(stock.getObject(1)).isEqualTo(3);
      assertThat(stock.getMetaData().getColumnLabel(1)).isEqualTo("HALF");
    }
  }

  @Test
  void sqllineListsAndQueries() throws Exception {
    warehouse.table("cities", "SELECT 'Łódź' AS city, TIMESTAMP '2025-01-02 03:04:05' AS seen");
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    SqlLine sqlline = new SqlLine();
    sqlline.setOutputStream(output);
    sqlline.setErrorStream(output);
    String[] arguments = {
      "-u",
      warehouse.url(),
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyfile=" + folder.resolve("history"),
      "-e",
      "!columns cities",
      "-e",
      "SELECT * FROM cities"
    };
    SqlLine.Status status = sqlline.begin(arguments, InputStream.nullInputStream(), false);
    assertThat(output.toString(UTF_8))
        .contains("'main','cities','seen'", "'Łódź','2025-01-02 03:04:05")
        .doesNotContain("Error");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
