package io.halite.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Rows;
import io.halite.testing.WithWarehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A base for tests that each want an empty PostgreSQL database beside a new warehouse. */
@Tag("cluster")
abstract class WithPostgres extends WithWarehouse {
  static Postgres postgres;

  @BeforeAll
  static void startServer() throws Exception {
    postgres = new Postgres();
  }

  @AfterAll
  static void stopServer() throws Exception {
    postgres.close();
  }

  @BeforeEach
  void emptyServer() throws SQLException {
    postgres.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  }

  /** {@code table} is a name, and perhaps columns. */
  void create(String table, String options) throws SQLException {
    warehouse.run(
        "CREATE OR REPLACE EXTERNAL TABLE %s STORED AS JDBC LOCATION '%s' OPTIONS (user 'owner', %s)"
            .formatted(table, postgres.url(), options));
  }

  List<String> lines(String sql) throws SQLException {
    return warehouse.run(sql).lines();
  }

  /** PostgreSQL is the oracle. */
  void checkSame(String sql) throws SQLException {
    try (Connection source = postgres.connect()) {
      Rows expected = Rows.read(source.createStatement().executeQuery(sql));
      assertThat(lines(sql)).containsExactlyInAnyOrderElementsOf(expected.lines());
    }
  }
}
