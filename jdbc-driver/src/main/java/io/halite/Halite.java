package io.halite;

import io.halite.arrow.ArrowResultReader;
import io.halite.engine.expr.Expr.Literal;
import io.halite.error.ErrorCode;
import io.halite.jdbc.Arguments;
import io.halite.jdbc.HaliteConnection;
import io.halite.jdbc.HaliteDriver;
import io.halite.jdbc.LocalBackend;
import io.halite.jdbc.SqlErrors;
import io.halite.session.Session;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.ConnectionBuilder;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.ShardingKeyBuilder;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * A database in a folder, safe for many threads. Its caches stay warm until it is closed, and
 * connections that are still open then keep working.
 *
 * <pre>{@code
 * try (Halite halite = Halite.open(Path.of("warehouse"));
 *     ArrowReader reader = halite.query("SELECT city, SUM(amount) FROM sales GROUP BY city")) {
 *   while (reader.loadNextBatch()) {
 *     System.out.print(reader.getVectorSchemaRoot().contentToTSVString());
 *   }
 * }
 * }</pre>
 */
public final class Halite implements DataSource, AutoCloseable {
  private final Session session;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeout;

  private Halite(Session session) {
    this.session = session;
  }

  /** Opens the database in a folder, which is created if absent. */
  public static Halite open(Path folder) throws SQLException {
    return open(folder, Map.of());
  }

  /** The settings are those of the URL and of SET. Every connection starts with them. */
  public static Halite open(Path folder, Map<String, String> settings) throws SQLException {
    return SqlErrors.call(() -> new Halite(Session.open(folder, settings)));
  }

  @Override
  public HaliteConnection getConnection() throws SQLException {
    return HaliteDriver.connect(SqlErrors.call(session::fork));
  }

  /** Logs in as that user. Both are ignored if the name is empty or the database has no users. */
  @Override
  public HaliteConnection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    return HaliteDriver.connect(SqlErrors.call(() -> session.logIn(user, password)));
  }

  /**
   * The same database as one user has it, with no password asked. It is cheap, and is closed apart
   * from this one. It names no files, even for an admin, and gives no way to another user.
   *
   * @param attributes what {@code CONNECTION_ATTRIBUTE} reads in row filters; no statement changes
   *     them
   */
  public Halite as(String user, Map<String, String> attributes) throws SQLException {
    return SqlErrors.call(
        () -> new Halite(session.forkAs(session.accounts().require(user), attributes, List.of())));
  }

  /**
   * Streams a statement's rows as Arrow batches, whose memory is freed when the reader is closed. A
   * failure after the first batch is an IOException whose cause is the SQLException.
   *
   * @param parameters a value for each {@code ?}, as for {@code PreparedStatement.setObject}
   */
  public ArrowReader query(String sql, @Nullable Object... parameters) throws SQLException {
    return read(null, sql, parameters);
  }

  /** The same, with batches in the caller's memory, so that they can be kept after the reader. */
  public ArrowReader query(BufferAllocator allocator, String sql, @Nullable Object... parameters)
      throws SQLException {
    return read(allocator, sql, parameters);
  }

  private ArrowReader read(
      @Nullable BufferAllocator allocator, String sql, @Nullable Object[] parameters)
      throws SQLException {
    return SqlErrors.call(
        () -> {
          List<@Nullable Literal> values = Arguments.of(new LocalBackend(session), sql, parameters);
          return ArrowResultReader.open(session.fork(), sql, values, allocator);
        });
  }

  @Override
  public void close() {
    session.close();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException(
        "Halite does not use java.util.logging", ErrorCode.NOT_SUPPORTED.sqlState());
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlErrors.unwrap(this, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  public ConnectionBuilder createConnectionBuilder() throws SQLException {
    throw SqlErrors.unsupported("connection builders");
  }

  @Override
  public ShardingKeyBuilder createShardingKeyBuilder() throws SQLException {
    throw SqlErrors.unsupported("sharding keys");
  }
}
