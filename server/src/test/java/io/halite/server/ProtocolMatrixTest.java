package io.halite.server;

import static io.halite.server.testing.Served.ADMIN;
import static io.halite.server.testing.Served.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import io.halite.testing.Rows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every way to send SQL against every role. They share one server, and so its cached plans. */
class ProtocolMatrixTest extends WithServer {
  private static final List<String> ROLES = List.of(ADMIN, "guest", "narrow", "tenant", "reader");

  /** For each role, the result's cells or the SQLSTATE. */
  private static final String MATRIX =
      """
      499500    | 42P01 | 42703       | 166167     | 499500      | SELECT SUM(x) FROM t
      667       | 42P01 | 667         | 333        | 667         | SELECT COUNT(*) FROM t WHERE k < 2
      0 0       | 42P01 | 0           | 1 1        | 0 0         | SELECT * FROM t ORDER BY 1 LIMIT 1
      k x       |       | k           | k x        | k x         | SELECT column_name FROM information_schema.columns WHERE table_name = 't' ORDER BY 1
      1         | 0     | 1           | 1          | 1           | SELECT COUNT(to_regclass('t'))
      3 admin   | 42P01 | 3 narrow    | 1 tenant   | 3 reader    | SELECT COUNT(DISTINCT k), (SELECT MAX(usename) FROM pg_user) FROM t
      1         | 0     | 0           | 0          | 0           | SELECT COUNT(*) FROM sys.segments
      5         | 1     | 1           | 1          | 1           | SELECT COUNT(*) FROM sys.users
      1         | 0     | 0           | 0          | 0           | SELECT LEAST(COUNT(*), 1) FROM sys.query_history WHERE user_name IS DISTINCT FROM CURRENT_USER
                | 42501 | 42501       | 42501      | 42501       | GRANT QUERY ON t TO reader
                | 42501 | 42501       | 42501      | 42501       | DROP MODEL IF EXISTS absent
      42501     | 42501 | 42501       | 42501      | 42501       | BACKUP TO '$'
      """;

  private interface Way {
    String ask(String sql) throws Exception;
  }

  @BeforeEach
  void grant() throws Exception {
    start(new Served(folder, "guest", "narrow", "tenant", "reader"));
    run(
        "CREATE MODEL m AS SELECT SUM(x) FROM t GROUP BY k",
        "BUILD MODEL m",
        "GRANT QUERY (k) ON t TO narrow",
        "GRANT QUERY ON t TO tenant, reader",
        "CREATE ROW FILTER own ON t TO tenant USING (k = 1)",
        "CREATE ROW FILTER every ON t TO narrow, reader USING (TRUE)",
        "SELECT 1");
  }

  @Test
  void eachRoleGetsTheSameThroughEveryProtocol() throws Exception {
    SoftAssertions softly = new SoftAssertions();
    for (String role : ROLES) {
      try (Connection own = served.connect(role);
          Connection protobuf = served.avatica(role, "protobuf");
          Connection json = served.avatica(role, "json");
          Connection simple = postgres(role, "preferQueryMode=simple");
          Connection unindexed = postgres(role, "prepareThreshold=-1&options=-c%20indexes=off")) {
        Map<String, Way> ways = new LinkedHashMap<>();
        ways.put("Halite's driver", sql -> overJdbc(own, sql));
        ways.put("Avatica's protobuf", sql -> overJdbc(protobuf, sql));
        ways.put("Avatica's JSON", sql -> overJdbc(json, sql));
        ways.put("PostgreSQL's simple query", sql -> overJdbc(simple, sql));
        ways.put("PostgreSQL's extended query", sql -> overJdbc(unindexed, sql));
        ways.put("HTTP", sql -> overHttp(role, sql));
        ways.put("Kylin's endpoint", sql -> overKylin(role, sql));
        for (String line : MATRIX.lines().toList()) {
          String[] cells = line.split("\\|", -1);
          String sql =
              cells[ROLES.size()].replace("$", folder.resolveSibling("outside").toString());
          for (Map.Entry<String, Way> way : ways.entrySet()) {
            softly
                .assertThat(way.getValue().ask(sql))
                .as("%s as %s by %s", sql, role, way.getKey())
                .isEqualTo(cells[ROLES.indexOf(role)].strip());
          }
        }
      }
    }
    softly.assertAll();
  }

  @Test
  void noSystemTableNamesWhatWasNotGranted() throws Exception {
    run(
        "CREATE SCHEMA hush",
        "CREATE VIEW hush.hush_view AS SELECT x AS hush_column, k FROM t",
        "CREATE VIEW partly AS SELECT x AS hush_column, k FROM t",
        "GRANT QUERY (k) ON partly TO narrow",
        "CREATE MODEL hush_model AS SELECT SUM(hush_column) FROM hush.hush_view GROUP BY k",
        "CREATE INDEX hush_index ON t (x)",
        "CREATE GROUP hush_group WITH USER reader",
        "CREATE USER hush_user",
        "CREATE ROW FILTER hush_filter ON t TO hush_user USING (FALSE)",
        "SELECT 'hush'");
    try (Connection admin = postgres(ADMIN, "ApplicationName=hush");
        Connection guest = postgres("guest", "");
        Connection narrow = postgres("narrow", "")) {
      List<String> telling = new ArrayList<>();
      for (String table :
          lines(
              admin,
              "SELECT table_schema || '.' || table_name FROM information_schema.tables"
                  + " WHERE table_schema IN ('sys', 'pg_catalog', 'information_schema')")) {
        // The admin goes first, so that any plan which could be shared is cached.
        if (lines(admin, "SELECT * FROM " + table).toString().contains("hush")) {
          telling.add(table);
          for (Connection user : List.of(guest, narrow)) {
            assertThat(lines(user, "SELECT * FROM " + table).toString())
                .as(table)
                .doesNotContain("hush");
          }
        }
      }
      assertThat(telling)
          .contains("pg_catalog.pg_attribute", "pg_catalog.pg_stat_activity", "sys.query_history");
      // Nothing of the catalog is hidden, so its errors keep their text.
      assertThat(
              served
                  .send(
                      "guest",
                      "POST",
                      "/api/query",
                      Served.query(
                          "SELECT CAST(nspname AS INT) FROM pg_namespace WHERE nspname = 'main'"))
                  .body())
          .contains("main");
    }
  }

  private Connection postgres(String user, String options) throws SQLException {
    String url = "jdbc:" + served.server.postgresUri().orElseThrow() + "?" + options;
    return DriverManager.getConnection(url, user, Served.password(user));
  }

  private static String overJdbc(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql)
          ? String.join(" ", Rows.read(statement.getResultSet()).lines()).replace(",", "")
          : "";
    } catch (SQLException refused) {
      return refused.getSQLState();
    }
  }

  private String overHttp(String user, String sql) throws Exception {
    JsonNode reply = json(served.send(user, "POST", "/api/query", Served.query(sql)));
    return reply.has("error") ? reply.at("/error/sqlstate").asText() : cells(reply.get("rows"));
  }

  private String overKylin(String user, String sql) throws Exception {
    JsonNode data =
        json(served.send(user, "POST", "/kylin/api/query", Served.query(sql))).get("data");
    return data.get("isException").asBoolean()
        ? data.get("exceptionMessage").asText().replaceFirst("(?s)Error (\\w+):.*", "$1")
        : cells(data.get("results"));
  }

  private static String cells(JsonNode rows) {
    List<String> cells = new ArrayList<>();
    rows.forEach(row -> row.forEach(cell -> cells.add(cell.asText())));
    return String.join(" ", cells);
  }
}
