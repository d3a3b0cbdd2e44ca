package io.halite.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.server.testing.Served;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nothing outlasts a transaction block that its client takes to have ended with it. */
class TransactionTest extends WithPostgres {
  private static final String QUERY = "SELECT k, SUM(x) FROM t GROUP BY k";

  private Connection admin;

  @BeforeEach
  void start() throws Exception {
    start(new Served(folder));
    admin = connect(Served.ADMIN);
  }

  @AfterEach
  void disconnect() throws SQLException {
    admin.close();
  }

  @Test
  void aBlockMayAskForAdviceButNotApplyIt() throws SQLException {
    execute(admin, "BEGIN READ ONLY");
    assertThat(lines(admin, "ADVISE /* APPLY */ FOR SELECT SUM(x) AS apply FROM t GROUP BY k"))
        .isNotEmpty();
    assertThat(lines(admin, "EXPLAIN BUILD MODEL m AS " + QUERY)).isNotEmpty();
    execute(admin, "ROLLBACK");
    for (String change :
        List.of("ADVISE APPLY", "advise budget '1MB' apply", "ADVISE APPLY FOR " + QUERY)) {
      assertRefusedInBlocks(change);
    }
    assertThat(lines(admin, "SHOW MODELS")).isEmpty();
  }

  @Test
  void describingAReportDoesNotRunIt() throws SQLException {
    for (String report : List.of("ADVISE FOR ", "ADVISE APPLY FOR ", "VERIFY ")) {
      try (PreparedStatement failing = admin.prepareStatement(report + "SELECT * FROM absent")) {
        assertThat(failing.getMetaData().getColumnLabel(1)).isIn("step", "subject");
      }
    }
  }

  @Test
  void aBlockChangesNoSettingOfTheDatabases() throws SQLException {
    for (String change :
        List.of(
            "SET LOCAL auto_advise = '1GB'",
            "SET auto_advise_every = '1 hour'",
            "RESET memory_limit",
            "SET spark.halite.task_rows = 5")) {
      assertRefusedInBlocks(change);
    }
    execute(admin, "SET auto_advise_every = '1 hour'; SET spark.halite.task_rows = 5");
    execute(admin, "SET spark.halite.task_rows = DEFAULT");
  }

  @Test
  void aPropertyOfSparksIsNotTakenForTheConnectionsOwn() {
    refusal("0A000", () -> execute(admin, "RESET spark.master"));
    refusal("0A000", () -> execute(admin, "SET SESSION spark.halite.task_rows = 5"));
  }

  @Test
  void theEndOfABlockBringsBackNoSettingThatWasCleared() throws SQLException {
    execute(admin, "SET min_scanned_percent = 50; SET engine = spark; BEGIN");
    refusal("25001", () -> execute(admin, "DISCARD ALL"));
    execute(admin, "ROLLBACK; BEGIN READ ONLY; SET LOCAL min_scanned_percent = 10; RESET ALL");
    assertThat(lines(admin, "SHOW transaction_read_only")).containsExactly("on");
    execute(admin, "COMMIT");
    assertThat(lines(admin, "SHOW min_scanned_percent")).containsExactly("100");
    assertThat(lines(admin, "SHOW engine")).containsExactly("local");
    assertThat(lines(admin, "SHOW transaction_read_only")).containsExactly("off");

    execute(admin, "SET min_scanned_percent = 50");
    execute(admin, "DISCARD ALL");
    assertThat(lines(admin, "SHOW min_scanned_percent")).containsExactly("100");
  }

  @Test
  void aRollbackClosesTheCursorsThatWereDeclaredSince() throws SQLException {
    String declare = "DECLARE %s CURSOR WITH HOLD FOR SELECT 1";
    execute(admin, declare.formatted("kept") + "; BEGIN; " + declare.formatted("early"));
    execute(admin, "SAVEPOINT s; " + declare.formatted("late") + "; ROLLBACK TO s");
    assertThat(lines(admin, "FETCH early")).containsExactly("1");
    refusal("34000", () -> execute(admin, "FETCH late"));
    execute(admin, "ROLLBACK");
    refusal("34000", () -> execute(admin, "FETCH early"));
    assertThat(lines(admin, "FETCH kept")).containsExactly("1");
  }

  private void assertRefusedInBlocks(String change) throws SQLException {
    execute(admin, "BEGIN");
    refusal("25001", () -> execute(admin, change));
    execute(admin, "ROLLBACK; BEGIN READ ONLY");
    refusal("25006", () -> execute(admin, change));
    execute(admin, "ROLLBACK");
  }
}
