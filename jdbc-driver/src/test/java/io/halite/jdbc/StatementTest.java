package io.halite.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.testing.WithWarehouse;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StatementTest extends WithWarehouse {
  /** Over 100,000 rows, this would take days. */
  private static final String ENDLESS = "SELECT MAX(a.x + b.x - c.x) FROM t a, t b, t c";

  private static int count(ResultSet rows) throws SQLException {
    int count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }

  @Test
  void tellsRowsFromCounts() throws Exception {
    Statement statement = connection.createStatement();
    assertThat(statement.execute("CREATE SCHEMA s")).isFalse();
    assertThat(statement.getUpdateCount()).isZero();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    ResultSet first = statement.executeQuery("SELECT 1");
    assertThat(statement.execute("SELECT 2")).isTrue();
    assertThat(first.isClosed()).isTrue();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getResultSet()).isNull();
    assertState("24000", () -> statement.executeQuery("SET indexes = on"));
    statement.closeOnCompletion();
    statement.executeQuery("SELECT 3").close();
    assertThat(statement.isClosed()).isTrue();
    assertState("24000", () -> statement.execute("SELECT 4"));
  }

  @Test
  void aBatchStopsAtItsFirstFailure() throws Exception {
    Statement statement = connection.createStatement();
    for (String schema : List.of("a", "b", "a", "c")) {
      statement.addBatch("CREATE SCHEMA " + schema);
    }
    BatchUpdateException failure =
        (BatchUpdateException) assertState("42P06", statement::executeBatch);
    assertThat(failure.getUpdateCounts()).hasSize(2);
    assertThat(warehouse.run("SHOW SCHEMAS").lines()).containsExactly("a", "b", "main", "sys");
  }

  @Test
  void resultsStreamAndStopAtMaxRows() throws Exception {
    warehouse.table("t", "FROM range(100000) r(x)");
    Statement statement = connection.createStatement();
    statement.setFetchSize(10);
    statement.setMaxRows(5000);
    assertThat(count(statement.executeQuery("SELECT a.x, b.x FROM t a, t b"))).isEqualTo(5000);
    assertState("22023", () -> statement.setMaxRows(-1));
  }

  @Test
  void aLateErrorComesFromNextAndStays() throws Exception {
    warehouse.table("t", "FROM range(100) r(x)");
    warehouse.run("SET batch_size = 10");
    ResultSet rows = firstRow("SELECT 1 / (99 - x) FROM t");
    assertThat((Throwable) assertState("22012", () -> count(rows)))
        .isInstanceOf(SQLDataException.class);
    assertState("22012", rows::next);
    assertThat(warehouse.last("sql_state")).isEqualTo("22012");
  }

  @Test
  void aTimeoutStopsTheQueryAndSparesTheStatement() throws Exception {
    warehouse.table("t", "FROM range(100000) r(x)");
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    assertThat((Throwable) assertState("57014", () -> statement.execute(ENDLESS)))
        .isInstanceOf(SQLTimeoutException.class);
    assertThat(count(statement.executeQuery("SELECT 1"))).isOne();
  }

  @Test
  void cancelAndCloseStopAQueryOnAnotherThread() throws Exception {
    warehouse.table("t", "FROM range(100000) r(x)");
    Statement statement = connection.createStatement();
    FutureTask<SQLException> running = startEndless(statement, 1);
    statement.cancel();
    assertThat(running.get().getMessage()).contains("cancelled");
    assertThat(count(statement.executeQuery("SELECT 1"))).isOne();
    running = startEndless(statement, 2);
    connection.close();
    assertThat(running.get().getMessage()).contains("closed");
    assertThat(statement.isClosed()).isTrue();
    assertState("08003", connection::createStatement);
  }

  private FutureTask<SQLException> startEndless(Statement statement, long ordinal)
      throws SQLException {
    FutureTask<SQLException> task =
        new FutureTask<>(() -> assertState("57014", () -> statement.execute(ENDLESS)));
    new Thread(task).start();
    while (!task.isDone()
        && !warehouse
            .run("SELECT COUNT(*) FROM sys.query_history WHERE query = ?", ENDLESS)
            .only()
            .equals(ordinal)) {
      Thread.onSpinWait();
    }
    return task;
  }

  @Test
  void cancelShowsInTheMiddleOfABatch() throws Exception {
    ResultSet rows = firstRow("VALUES (1), (2)");
    rows.getStatement().cancel();
    assertState("57014", rows::next);
  }

  @Test
  void anUnforeseenFailureStillHasAState() {
    assertThat(SqlErrors.of(new IllegalStateException("odd")).getSQLState()).isEqualTo("XX000");
    assertThat(SqlErrors.of(new RuntimeException(new OutOfMemoryError())).getSQLState())
        .isEqualTo("53200");
    assertState(
        "54000", () -> warehouse.run("SELECT " + "(".repeat(20_000) + "1" + ")".repeat(20_000)));
    assertThatThrownBy(() -> connection.createStatement().execute(null))
        .isInstanceOf(SQLException.class);
  }
}
