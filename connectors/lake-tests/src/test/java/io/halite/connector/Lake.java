package io.halite.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database, used through JDBC. */
final class Lake implements AutoCloseable {
  final Connection connection;

  Lake(Path folder) throws SQLException {
    this(DriverManager.getConnection("jdbc:halite:" + folder.resolve("warehouse")));
  }

  Lake(Connection connection) {
    this.connection = connection;
  }

  void run(String... statements) throws SQLException {
    for (String sql : statements) {
      SampleFiles.execute(connection, sql);
    }
  }

  /** Each row as its cells' text, with bars between them. */
  List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      while (results.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          cells.add(String.valueOf(results.getString(i)));
        }
        rows.add(String.join("|", cells));
      }
    }
    return rows;
  }

  /**
   * The rows, which are the same with indexes off, and come from where they should with them on.
   */
  List<String> rowsBy(String answeredBy, String sql) throws SQLException {
    run("SET indexes = off");
    List<String> fromSource = rows(sql);
    run("SET indexes = on");
    List<String> rows = rows(sql);
    String actual = LastQuery.of(connection).answeredBy();
    assertThat(rows).as(sql).containsExactlyInAnyOrderElementsOf(fromSource);
    assertThat(actual).as(sql).matches(answeredBy);
    return rows;
  }

  /** Some columns of {@code sys.last_query}. */
  String last(String columns) throws SQLException {
    return rows("SELECT " + columns + " FROM sys.last_query").get(0);
  }

  /** Builds a model, and gives the number of source rows that it read. */
  long build(String modelAndRange) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("BUILD MODEL " + modelAndRange)) {
      result.next();
      return result.getLong("source_rows");
    }
  }

  /** The SQLSTATE and the message of a statement that must fail. */
  String error(String sql) {
    SQLException failure =
        catchThrowableOfType(
            SQLException.class,
            () -> {
              try (Statement statement = connection.createStatement()) {
                if (statement.execute(sql)) {
                  for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    rows.getString(1);
                  }
                }
              }
            });
    assertThat((Throwable) failure).as(sql).isNotNull();
    return failure.getSQLState() + " " + failure.getMessage();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
