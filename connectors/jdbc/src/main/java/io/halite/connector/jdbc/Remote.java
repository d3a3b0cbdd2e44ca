package io.halite.connector.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** One read-only transaction in another database. Its failures name that, and no password. */
final class Remote implements AutoCloseable {
  private static final String POSTGRES = "jdbc:postgresql:";
  private static final long WATCH_MILLIS = 50;
  private static final int FIRST_FETCH = 16;

  static {
    // DriverManager may have looked for drivers before this connector's jars were loaded.
    ServiceLoader.load(Driver.class, Remote.class.getClassLoader()).forEach(registered -> {});
  }

  /** Reads a result. */
  interface Reader<T> {
    T read(ResultSet result) throws SQLException;
  }

  private final String url;
  private final JdbcOptions options;
  private final Execution execution;
  private final Properties properties = new Properties();
  private final Connection connection;
  private final String quote;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable Statement running;
  private volatile long heardAt = System.nanoTime();
  private volatile @Nullable SQLException lost;

  Remote(String url, JdbcOptions options, Execution execution) {
    this.url = url;
    this.options = options;
    this.execution = execution;
    setProperties();
    try {
      connection = connect();
    } catch (SQLException e) {
      throw ErrorCode.SOURCE_UNAVAILABLE.error("cannot connect to " + describe(e));
    }
    try {
      quote = connection.getMetaData().getIdentifierQuoteString().strip();
      begin();
    } catch (SQLException e) {
      close();
      throw failure(e);
    }
    Thread watch = new Thread(this::watch, "halite-jdbc-watch");
    watch.setDaemon(true);
    watch.start();
  }

  String url() {
    return url;
  }

  boolean isPostgres() {
    return url.startsWith(POSTGRES);
  }

  String quoted(String name) {
    return quote.isEmpty() ? name : quote + name.replace(quote, quote + quote) + quote;
  }

  /** The result comes a few rows at a time, until the reader sets another fetch size. */
  <T> T query(String sql, Reader<T> reader) {
    try (Statement statement = connection.createStatement()) {
      running = statement;
      statement.setEscapeProcessing(false);
      statement.setFetchSize(FIRST_FETCH);
      try (ResultSet result = statement.executeQuery(sql)) {
        return reader.read(result);
      }
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      running = null;
    }
  }

  /** A reader of many rows calls this between batches. */
  void noteProgress() {
    heardAt = System.nanoTime();
    execution.checkCancelled();
  }

  @Override
  public void close() {
    closed.countDown();
    try (connection) {
      connection.rollback();
    } catch (SQLException harmless) {
      // Nothing was written.
    }
  }

  private void setProperties() {
    if (options.user() != null) {
      properties.setProperty("user", options.user());
    }
    if (options.passwordVariable() != null) {
      String password = System.getenv(options.passwordVariable());
      if (password == null) {
        throw ErrorCode.SOURCE_UNAVAILABLE.error(
            "cannot connect to " + url + ": the variable that password_env names is not set");
      }
      properties.setProperty("password", password);
    }
    if (isPostgres()) {
      String seconds = Long.toString(options.timeout().toSeconds());
      properties.setProperty("connectTimeout", seconds);
      properties.setProperty("socketTimeout", seconds);
      properties.setProperty("loginTimeout", seconds);
      properties.setProperty("ApplicationName", "Halite");
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(url, properties);
  }

  /** Outside a transaction, PostgreSQL's driver would hold a whole result in memory. */
  private void begin() throws SQLException {
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
    int level = Connection.TRANSACTION_REPEATABLE_READ;
    if (connection.getMetaData().supportsTransactionIsolationLevel(level)) {
      connection.setTransactionIsolation(level);
    }
    if (isPostgres()) {
      try (Statement statement = connection.createStatement()) {
        // The driver sends the JVM's zone, which would make a query's dates depend on the machine.
        statement.execute("SET LOCAL TIME ZONE 'UTC'");
      }
      connection.setNetworkTimeout(Runnable::run, 0);
    }
  }

  /** A query may take any time, so a silence is fatal only if a new connection fails too. */
  private void watch() {
    while (!Uninterruptibles.awaitUninterruptibly(closed, WATCH_MILLIS, MILLISECONDS)) {
      try {
        execution.checkCancelled();
        if (running != null && System.nanoTime() - heardAt > options.timeout().toNanos()) {
          heardAt = System.nanoTime();
          connect().close();
        }
      } catch (HaliteException cancelled) {
        abort(/* politely= */ true);
        return;
      } catch (SQLException e) {
        if (String.valueOf(e.getSQLState()).startsWith("08")) {
          lost = e;
          abort(/* politely= */ false);
          return;
        }
      }
    }
  }

  private void abort(boolean politely) {
    try {
      try {
        Statement statement = running;
        if (politely && statement != null) {
          statement.cancel();
        }
      } finally {
        connection.abort(Runnable::run);
      }
    } catch (SQLException ended) {
      // The statement was over already.
    }
  }

  private HaliteException failure(SQLException thrown) {
    execution.checkCancelled();
    SQLException cause = lost == null ? thrown : lost;
    String state = String.valueOf(cause.getSQLState());
    // A fault in the query or its data keeps its SQLSTATE.
    return Arrays.stream(ErrorCode.values())
        .filter(code -> code.sqlState().equals(state) && state.matches("(22|25|42).*"))
        .findFirst()
        .orElse(ErrorCode.SOURCE_UNAVAILABLE)
        .error("cannot read from " + describe(cause));
  }

  /** In place of the exception itself, whose causes a driver could fill with anything. */
  private String describe(SQLException failure) {
    Throwable root = Throwables.getRootCause(failure);
    String text = failure.getMessage() + (root instanceof SQLException ? "" : " (" + root + ")");
    String password = properties.getProperty("password", "");
    return url + ": " + (password.isEmpty() ? text : text.replace(password, "***"));
  }
}
