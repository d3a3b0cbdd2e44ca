package io.halite.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.Halite;
import io.halite.testing.Shop;
import io.halite.testing.WithWarehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Users as an embedding program and a JDBC tool meet them. */
class UsersTest extends WithWarehouse {
  @BeforeEach
  void define() throws SQLException {
    warehouse.table("sales", "FROM (VALUES (1, 10, 'x'), (2, 20, 'y')) t(tenant, amount, note)");
    warehouse.table("other", "SELECT 1 AS n");
    warehouse.run("CREATE SCHEMA closed");
    warehouse.run("CREATE INDEX by_note ON sales (note)");
    warehouse.run("CREATE USER app");
    warehouse.run("GRANT QUERY (amount) ON sales TO app");
    warehouse.run(
        "CREATE ROW FILTER own ON sales TO app USING (tenant = CONNECTION_ATTRIBUTE('id'))");
  }

  @Test
  void metadataAndPreparedStatementsFollowTheGrants() throws SQLException {
    warehouse.actAs("app", Map.of("id", "2"));
    DatabaseMetaData meta = warehouse.connection().getMetaData();
    assertThat(meta.getUserName()).isEqualTo("app");
    assertThat(texts(meta.getSchemas(), "TABLE_SCHEM")).containsExactly("main", "sys");
    assertThat(texts(meta.getTables(null, "main", null, null), "TABLE_NAME"))
        .containsExactly("sales");
    assertThat(texts(meta.getColumns(null, "main", null, null), "COLUMN_NAME"))
        .containsExactly("amount");
    assertThat(texts(meta.getIndexInfo(null, null, "sales", false, true), "INDEX_NAME")).isEmpty();
    assertState("42P01", () -> warehouse.connection().prepareStatement("FROM other").getMetaData());

    PreparedStatement query =
        warehouse
            .connection()
            .prepareStatement("SELECT amount FROM sales WHERE amount > ? AND amount < 99");
    assertThat(query.getParameterMetaData().getParameterCount()).isEqualTo(1);
    query.setInt(1, 0);
    assertThat(texts(query.executeQuery(), "amount")).containsExactly("20");
    warehouse.define("REVOKE QUERY ON sales FROM app");
    assertState("42P01", query::executeQuery);
    warehouse.define("DROP USER app");
    warehouse.define("CREATE USER app");
    warehouse.define("GRANT ADMIN ON DATABASE TO app");
    assertState("28000", query::executeQuery);
    assertState("28000", meta::getSchemas);
  }

  @Test
  void aUsersDataSourceGivesNoWayOut() throws SQLException {
    try (Halite owner = Halite.open(folder.resolve("db"));
        Halite tenant = owner.as("app", Map.of("id", "1"))) {
      assertState("42501", () -> tenant.as("app", Map.of("id", "2")));
      assertState("42501", () -> tenant.getConnection("app", ""));
      assertState("42P01", () -> tenant.query("FROM other"));
      assertState("28000", () -> owner.as("nobody", Map.of()));
    }
  }

  @Test
  void aPasswordLogsInAndIsKeptNowhere() throws Exception {
    warehouse.run("CREATE USER ana WITH PASSWORD 'first secret'");
    try (Connection ana = DriverManager.getConnection(warehouse.url(), "ana", "first secret")) {
      assertState("42P01", () -> ana.createStatement().execute("FROM other"));
      assertState("42501", () -> ana.createStatement().execute("ALTER USER app PASSWORD 'x'"));
      ana.createStatement().execute("ALTER USER ana PASSWORD 'second secret'");
    }
    assertState("28P01", () -> DriverManager.getConnection(warehouse.url(), "ana", "first secret"));
    try (Connection ana =
        DriverManager.getConnection(warehouse.url() + ";user=ana;password=second secret")) {
      assertThat(ana.getMetaData().getURL()).doesNotContain("secret");
    }
    warehouse.reopen();
    for (Path file : Shop.files(folder.resolve("db"))) {
      assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(" secret");
    }
  }

  @Test
  void tenantsShareAPlanAndARouteButNoRows() throws SQLException {
    warehouse.cube("AS SELECT SUM(amount) FROM sales GROUP BY tenant");
    for (int run = 0; run < 6; run++) {
      int tenant = run % 3 + 1;
      warehouse.actAs("app", Map.of("id", "" + tenant));
      assertThat(warehouse.run("SELECT SUM(amount) FROM sales").lines())
          .containsExactly(tenant == 3 ? "null" : "" + 10 * tenant);
    }
    assertThat(
            warehouse
                .define(
                    "SELECT answered_by, plan_cached, route_cached FROM sys.query_history ORDER BY query_id DESC LIMIT 1")
                .lines())
        .containsExactly("index, true, true");
  }

  @Test
  void theLastAdminCannotLeave() throws SQLException {
    warehouse.run("GRANT ADMIN ON DATABASE TO app");
    warehouse.actAs("app", Map.of());
    assertState("2BP01", () -> warehouse.run("DROP USER app"));
    assertState("2BP01", () -> warehouse.run("REVOKE ADMIN ON DATABASE FROM app"));
    assertThat(warehouse.run("SELECT SUM(amount) FROM sales").lines()).containsExactly("30");
  }

  @Test
  void aFilteredUsersAnalysisAndBuildsCountOnlyTheResult() throws SQLException {
    warehouse.cube("AS SELECT SUM(amount) FROM sales GROUP BY tenant");
    warehouse.run("GRANT BUILD ON SCHEMA main TO app");
    warehouse.actAs("app", Map.of("id", "1"));
    assertThat(String.join("\n", warehouse.run("EXPLAIN ANALYZE FROM sales").lines()))
        .matches("Answered by: source\nPlan: withheld[a-z ,]+\nResult: 1 row, [0-9.]+ ms");
    assertThat(warehouse.run("BUILD MODEL m FORCE").lines().get(0))
        .startsWith("m" + ", null".repeat(7));
    assertThat(warehouse.run("BUILD INDEX by_note").lines().get(0))
        .startsWith("by_note, null, null, null");
  }

  private static List<String> texts(ResultSet rows, String column) throws SQLException {
    List<String> texts = new ArrayList<>();
    while (rows.next()) {
      texts.add(rows.getString(column));
    }
    return texts;
  }
}
