package io.halite.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.halite.Halite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A Halite database beside a DuckDB that sees the same files. In SQL, {@code ${dir}} is the folder
 * that holds both the database and those files.
 */
public final class Warehouse implements AutoCloseable {
  private static final Pattern ORDERED =
      Pattern.compile("(?is)ORDER\\s+BY\\s(?:[^()]++|\\([^()]*+\\))*+$");

  /** Odd and tiny, so that rows of one group, run or frame fall in different batches. */
  private static final int TINY_BATCH = 3;

  private final Path folder;
  private final String url;
  private final Connection duckdb;
  private Connection halite;

  /** The user that {@link #run} acts for, if it is not the program that opened the folder. */
  private Connection user;

  public Warehouse(Path folder) throws SQLException {
    this(folder, "jdbc:halite:" + folder.resolve("db"));
  }

  /** Through a URL that leads to the database in {@code db} under the folder. */
  public Warehouse(Path folder, String url) throws SQLException {
    this.url = url;
    this.folder = folder;
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    halite = DriverManager.getConnection(url());
    duckdb("SET TimeZone = 'UTC'");
  }

  public String url() {
    return url;
  }

  public Connection connection() {
    return user == null ? halite : user;
  }

  /** From now on, all but definitions run as this user. An empty name goes back to no user. */
  public void actAs(String name, Map<String, String> attributes) throws SQLException {
    if (user != null) {
      user.close();
      user = null;
    }
    if (!name.isEmpty()) {
      try (Halite owner = Halite.open(folder.resolve("db"));
          Halite limited = owner.as(name, attributes)) {
        user = limited.getConnection();
      }
    }
  }

  /** Runs a statement with every right, or a SET where the queries run. */
  public Rows define(String sql) throws SQLException {
    return execute(sql.startsWith("SET ") ? connection() : halite, sql, new Object[0]);
  }

  public String expand(String text) {
    return text.replace("${dir}", folder.toString());
  }

  /** Runs a statement on Halite. */
  public Rows run(String sql, Object... parameters) throws SQLException {
    return execute(connection(), sql, parameters);
  }

  public Rows duckdb(String sql, Object... parameters) throws SQLException {
    return execute(duckdb, sql, parameters);
  }

  private Rows execute(Connection connection, String sql, Object[] parameters) throws SQLException {
    if (parameters.length == 0) {
      try (Statement statement = connection.createStatement()) {
        return rows(statement, statement.execute(expand(sql)));
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(expand(sql))) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return rows(statement, statement.execute());
    }
  }

  private static Rows rows(Statement statement, boolean hasRows) throws SQLException {
    return hasRows ? Rows.read(statement.getResultSet()) : new Rows(List.of(), List.of());
  }

  /** Declares a table over existing files on both engines. */
  public void declare(String name, String format, String location) throws SQLException {
    String kind = format.toLowerCase(Locale.ROOT);
    boolean isFolder = !location.contains("*") && Files.isDirectory(Path.of(expand(location)));
    duckdb(
        "CREATE OR REPLACE VIEW %s AS FROM read_%s('%s', %s)"
            .formatted(
                name,
                kind,
                isFolder ? location + "/**/*." + kind : location,
                kind.equals("parquet") ? "union_by_name = true" : "sample_size = -1"));
    define(
        "CREATE OR REPLACE EXTERNAL TABLE %s STORED AS %s LOCATION '%s'"
            .formatted(name, kind, location));
  }

  /** Writes the rows of a DuckDB query to {@code ${dir}/name.parquet} and declares that table. */
  public void table(String name, String query) throws SQLException {
    String location = "${dir}/" + name + ".parquet";
    duckdb("COPY (" + query + ") TO '" + location + "'");
    declare(name, "parquet", location);
  }

  /** Creates the model {@code m} from the rest of its short form, and builds it. */
  public void cube(String definition) throws SQLException {
    define("CREATE OR REPLACE MODEL m " + definition);
    define("BUILD MODEL m");
  }

  /** A column of {@code sys.last_query}. */
  public Object last(String column) throws SQLException {
    return run("SELECT " + column + " FROM sys.last_query").only();
  }

  /** Asserts that a query gives DuckDB's rows and is answered as said; "any" pins nothing. */
  public void check(String answeredBy, String sql, Object... parameters) throws SQLException {
    checkAgainst(duckdb(sql, parameters), answeredBy, sql, parameters);
  }

  /** Runs with indexes off and on, in tiny batches and usual ones, ending with the defaults. */
  public void checkAgainst(Rows expected, String answeredBy, String sql, Object... parameters)
      throws SQLException {
    List<List<String>> types = new ArrayList<>();
    inEachMode(
        (indexes, mode) -> {
          Rows rows = run(sql, parameters);
          if (!rows.agreesWith(expected, ORDERED.matcher(sql).find())) {
            throw new AssertionError(mode + ": got " + rows + "\nexpected " + expected);
          }
          types.add(rows.types());
          assertThat(rows.types()).as("column types " + mode).isEqualTo(types.get(0));
          Object how = last("answered_by");
          if (!indexes) {
            assertThat(how).as("answered_by " + mode).isIn("source", "none");
          } else if (!answeredBy.equals("any")) {
            assertThat(how).as("answered_by " + mode).isEqualTo(answeredBy);
          }
        });
  }

  /** Asserts that a statement fails in every mode with an SQLSTATE that starts so. */
  public SQLException fails(String state, String sql, Object... parameters) throws SQLException {
    SQLException[] latest = new SQLException[1];
    inEachMode(
        (indexes, mode) -> {
          latest[0] = catchThrowableOfType(SQLException.class, () -> run(sql, parameters));
          assertThat((Throwable) latest[0]).as("the failure " + mode).isNotNull();
          if (!latest[0].getSQLState().startsWith(state)) {
            throw new AssertionError(
                mode + ": SQLSTATE " + latest[0].getSQLState() + ", not " + state, latest[0]);
          }
        });
    return latest[0];
  }

  private interface Trial {
    void run(boolean indexes, String mode) throws SQLException;
  }

  private void inEachMode(Trial trial) throws SQLException {
    try {
      for (String batch : List.of(String.valueOf(TINY_BATCH), "DEFAULT")) {
        for (String indexes : List.of("off", "on")) {
          run("SET batch_size = " + batch);
          run("SET indexes = " + indexes);
          trial.run(indexes.equals("on"), "with indexes " + indexes + ", batch size " + batch);
        }
      }
    } finally {
      run("SET batch_size = DEFAULT");
      run("SET indexes = on");
    }
  }

  /** Closes the database and opens it again, so that nothing is left in memory. */
  public void reopen() throws SQLException {
    actAs("", Map.of());
    halite.close();
    halite = DriverManager.getConnection(url());
  }

  @Override
  public void close() throws SQLException {
    try (duckdb) {
      actAs("", Map.of());
      halite.close();
    }
  }
}
