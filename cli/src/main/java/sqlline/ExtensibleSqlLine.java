package sqlline;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** Keeps sqlline's editor and commands, and lets a subclass run SQL and print rows. */
public abstract class ExtensibleSqlLine extends SqlLine {
  /** Runs text that is not one of sqlline's commands, and records the outcome in the callback. */
  protected abstract void runSql(String sql, DispatchCallback callback);

  /** Prints rows in the user's format, and returns how many there were. */
  protected abstract int printRows(ResultSet rows, DispatchCallback callback) throws SQLException;

  protected final Connection connect(String url, Properties login) throws SQLException {
    DatabaseConnection database =
        new DatabaseConnection(
            this,
            null,
            url,
            login.getProperty("user"),
            login.getProperty("password"),
            new Properties());
    getDatabaseConnections().setConnection(database);
    return database.getConnection();
  }

  protected final void disconnect() {
    getCommands().closeall(null, new DispatchCallback());
  }

  /** Runs a command or SQL as if it had been typed. */
  protected final void enter(String text, DispatchCallback callback) {
    dispatch(text, callback);
  }

  /** A statement on the current connection, with the user's timeout and row limit. */
  protected final Statement newStatement() throws SQLException {
    return createStatement();
  }

  /** {@link #printRows}, as sqlline does it. */
  protected final int printAsSqlLine(ResultSet rows, DispatchCallback callback)
      throws SQLException {
    try {
      return super.print(rows, callback);
    } catch (WrappedSqlException e) {
      throw (SQLException) e.getCause();
    }
  }

  @Override
  final void dispatch(String line, DispatchCallback callback) {
    if (line == null || line.strip().startsWith(COMMAND_PREFIX) || isHelpRequest(line.strip())) {
      super.dispatch(line, callback);
    } else if (assertConnection()) {
      runSql(line, callback);
    } else {
      callback.setToFailure();
    }
  }

  @Override
  final int print(ResultSet rows, DispatchCallback callback) throws SQLException {
    return printRows(rows, callback);
  }

  @Override
  final String getApplicationTitle() {
    return "End each statement with a semicolon. Try SHOW TABLES; or !help, and leave with !quit.";
  }
}
