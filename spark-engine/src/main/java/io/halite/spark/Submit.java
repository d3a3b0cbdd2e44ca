package io.halite.spark;

import io.halite.Halite;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The main class for spark-submit: runs statements on a database, with Spark as the engine. */
public final class Submit {
  private static final int FAILED = 1;
  private static final int USAGE = 2;

  private Submit() {}

  public static void main(String[] args) {
    if (args.length < 2) {
      System.err.println("Give a database's folder, and then each statement as an argument.");
      System.exit(USAGE);
    }
    try (Halite halite = Halite.open(Path.of(args[0]), Map.of("engine", "spark"));
        Connection connection = halite.getConnection();
        Statement statement = connection.createStatement()) {
      for (String sql : List.of(args).subList(1, args.length)) {
        if (statement.execute(sql)) {
          print(statement.getResultSet());
        }
      }
    } catch (SQLException e) {
      System.err.println("Error " + e.getSQLState() + ": " + e.getMessage());
      System.exit(FAILED);
    }
  }

  /** A line for each row, with each value after its column's name, as suits a log. */
  private static void print(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    while (rows.next()) {
      StringJoiner line = new StringJoiner(" ");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        line.add(columns.getColumnLabel(i) + "=" + rows.getString(i));
      }
      System.out.println(line);
    }
  }
}
