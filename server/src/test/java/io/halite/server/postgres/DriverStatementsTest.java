package io.halite.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.server.testing.Served;
import io.halite.testing.Rows;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.postgresql.util.PSQLException;

/** Preparing, fetching, failing and stopping statements with PostgreSQL's JDBC driver. */
class DriverStatementsTest extends WithAdmin {
  @Test
  void aPreparedStatementSurvivesNullsAndANewDefinition() throws SQLException {
    execute(admin, "CREATE VIEW v AS SELECT 1 AS a");
    PreparedStatement query = admin.prepareStatement("SELECT COALESCE(?, a) AS b, ? AS c FROM v");
    for (int i = 0; i < 7; i++) {
      query.setLong(1, 5);
      query.setString(2, "text");
      assertThat(Rows.read(query.executeQuery()).lines()).containsExactly("5, text");
    }
    query.setNull(1, Types.BIGINT);
    query.setNull(2, Types.VARCHAR);
    assertThat(column(query.executeQuery(), "b")).containsExactly("1");
    execute(admin, "CREATE OR REPLACE VIEW v AS SELECT 1.5 AS a");
    assertThat(column(query.executeQuery(), "b")).containsExactly("1.5");
  }

  /** The driver keeps the first description, and rounds a number in text to the scale there. */
  @Test
  void theFirstRunOfAStatementDoesNotNarrowTheLaterOnes() throws SQLException {
    execute(admin, "CREATE VIEW v AS SELECT 1.5 AS a");
    try (Connection connection =
        connect(Served.ADMIN, "prepareThreshold=1", "binaryTransfer=false")) {
      PreparedStatement view = connection.prepareStatement("SELECT a FROM v");
      assertThat(Rows.read(view.executeQuery()).lines()).containsExactly("1.5");
      execute(admin, "CREATE OR REPLACE VIEW v AS SELECT 1.125 AS a");
      assertThat(Rows.read(view.executeQuery()).lines()).containsExactly("1.125");

      // Here the driver cannot prepare a statement again.
      connection.setAutoCommit(false);
      PreparedStatement query = connection.prepareStatement("SELECT 1.5 * ?, COALESCE(?, 1)");
      query.setBigDecimal(1, BigDecimal.ONE);
      query.setNull(2, Types.BIGINT);
      assertThat(Rows.read(query.executeQuery()).lines()).containsExactly("1.5, 1");
      query.setBigDecimal(1, new BigDecimal("0.001"));
      query.setLong(2, 5_000_000_000L);
      assertThat(Rows.read(query.executeQuery()).lines()).containsExactly("0.0015, 5000000000");
    }
  }

  @Test
  void rowsComeInPartsFromPortalsAndCursors() throws SQLException {
    admin.setAutoCommit(false);
    Statement first = admin.createStatement();
    first.setFetchSize(7);
    ResultSet rows = first.executeQuery("SELECT x FROM t ORDER BY x");
    execute(
        admin,
        "DECLARE \"C\" NO SCROLL CURSOR WITH HOLD FOR SELECT x FROM t WHERE x < 5 ORDER BY x");
    assertThat(lines(admin, "FETCH FORWARD 2 FROM \"C\"")).containsExactly("0", "1");
    assertThat(column(rows, "x")).isEqualTo(run("SELECT x FROM t ORDER BY x"));
    admin.setAutoCommit(true);
    assertThat(lines(admin, "FETCH ALL \"C\"")).containsExactly("2", "3", "4");
    refusal("0A000", () -> execute(admin, "FETCH PRIOR \"C\""));
    execute(admin, "CLOSE \"C\"");
    refusal("34000", () -> execute(admin, "FETCH \"C\""));
    refusal("22012", () -> execute(admin, FAILS_LATE));
    assertThat(lines(admin, "SELECT 1")).containsExactly("1");
  }

  @Test
  void errorsPointIntoTheClientsOwnText() throws SQLException {
    String sql = "SELECT $tag$ '🐢 $tag$, /* a /* nested */ one */\n'a' LIKE 'a\\_', y FROM t";
    PSQLException failure = refusal("42703", () -> execute(admin, sql));
    assertThat(failure.getServerErrorMessage().getPosition())
        .isEqualTo(sql.codePointCount(0, sql.indexOf("y FROM")) + 1);
    assertThat(failure.getServerErrorMessage().getMessage()).startsWith("there is no column");
  }

  @Test
  void aTransactionBoundsSettingsAndSaysWhatItCannotUndo() throws SQLException {
    admin.setAutoCommit(false);
    execute(admin, "SET indexes = off; SET LOCAL TIME ZONE 'Europe/Paris'");
    Savepoint savepoint = admin.setSavepoint();
    execute(admin, "SET threads = 7");
    refusal("42P01", () -> execute(admin, "SELECT * FROM nothing"));
    refusal("25P02", () -> execute(admin, "SELECT 1"));
    admin.rollback(savepoint);
    assertThat(lines(admin, "SELECT current_setting('threads') = '7', current_setting('timezone')"))
        .containsExactly(
            Runtime.getRuntime().availableProcessors() == 7
                ? "true, Europe/Paris"
                : "false, Europe/Paris");
    admin.commit();
    assertThat(lines(admin, "SELECT current_setting('indexes')")).containsExactly("off");
    assertThat(lines(admin, "SHOW TIME ZONE")).doesNotContain("Europe/Paris");

    execute(admin, "CREATE SCHEMA s");
    admin.rollback();
    assertThat(admin.getWarnings().getMessage()).contains("not rolled back");
    for (String lasting :
        List.of(
            "DROP SCHEMA s",
            "/* again */ create or replace view s.v as select 1",
            "CREATE USER intruder",
            "GRANT QUERY ON DATABASE TO public")) {
      refusal("25001", () -> execute(admin, lasting));
      admin.rollback();
    }
    admin.setReadOnly(true);
    refusal("25006", () -> execute(admin, "DROP SCHEMA s"));
    admin.setAutoCommit(true);

    execute(admin, "SET search_path TO \"$user\", s, public");
    assertThat(admin.getSchema()).isEqualTo("s");
    execute(admin, "BEGIN; COMMIT; DISCARD ALL");
    assertThat(lines(admin, "SELECT current_schema, current_setting('indexes')"))
        .containsExactly("main, on");
    refusal("3F000", () -> execute(admin, "SET search_path = nowhere"));
    refusal("22023", () -> execute(admin, "SET client_encoding = 'LATIN1'"));
    refusal("42704", () -> execute(admin, "SHOW nothing"));
    execute(admin, "SET TIME ZONE 'GMT-02:00'");
    assertThat(lines(admin, "SELECT TIMESTAMPTZ '2025-01-01 00:00Z'::text"))
        .containsExactly("2025-01-01 02:00:00+02");
  }

  @Test
  void commandsGiveTheirRowsInEveryMode() throws SQLException {
    execute(admin, "CREATE MODEL m AS SELECT SUM(x) FROM t GROUP BY k");
    assertThat(lines(admin, "BUILD MODEL m")).hasSize(1);
    for (String mode : List.of("preferQueryMode=simple", ALWAYS_BINARY)) {
      try (Connection connection = connect(Served.ADMIN, mode)) {
        assertThat(column(connection.prepareStatement("SHOW MODELS").executeQuery(), "model"))
            .containsExactly("m");
        assertThat(lines(connection, "SELECT SUM(x) FROM t WHERE k = 1")).containsExactly("166167");
        assertThat(lines(connection, "SELECT answered_by FROM sys.last_query"))
            .containsExactly("index");
      }
    }
  }

  @Test
  void aStatementIsStoppedOnlyByItsOwnUser() throws Exception {
    Statement statement = admin.createStatement();
    String pid = lines(admin, "SELECT pg_backend_pid()").get(0);
    CompletableFuture<?> running =
        CompletableFuture.runAsync(() -> refusal("57014", () -> statement.execute(ENDLESS)));
    awaitEndless(1, "TRUE");
    try (Connection ann = connect("ann")) {
      assertThat(
              lines(
                  ann, "SELECT pg_terminate_backend(" + pid + "), COUNT(*) FROM pg_stat_activity"))
          .containsExactly("false, 1");
    }
    statement.cancel();
    running.get();

    execute(admin, "SET statement_timeout = '20ms'");
    assertThat(refusal("57014", () -> statement.execute(ENDLESS)).getMessage())
        .contains("statement_timeout");
    execute(admin, "RESET statement_timeout");

    // As Superset stops a query.
    running = CompletableFuture.runAsync(() -> refusal("57P01", () -> statement.execute(ENDLESS)));
    awaitEndless(1, "sql_state IS NULL");
    try (Connection other = connect(Served.ADMIN)) {
      assertThat(
              lines(
                  other,
                  "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = '"
                      + pid
                      + "'"))
          .containsExactly("true");
    }
    running.get();
  }
}
