package io.halite.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.postgresql.util.PSQLException;

/** A base for tests that connect with PostgreSQL's own JDBC driver. */
abstract class WithPostgres extends WithServer {
  final Connection connect(String user, String... options) throws SQLException {
    return connectWith(user, Served.password(user), options);
  }

  final Connection connectWith(String user, String password, String... options)
      throws SQLException {
    String url =
        "jdbc:" + served.server.postgresUri().orElseThrow() + "?" + String.join("&", options);
    return DriverManager.getConnection(url, user, password);
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static List<String> column(ResultSet rows, String name) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(name));
    }
    return values;
  }

  static PSQLException refusal(String sqlState, ThrowingCallable action) {
    PSQLException failure =
        org.assertj.core.api.Assertions.catchThrowableOfType(PSQLException.class, action);
    assertThat((Throwable) failure).as("the error " + sqlState).isNotNull();
    assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(sqlState);
    return failure;
  }
}
