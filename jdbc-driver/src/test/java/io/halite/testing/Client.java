package io.halite.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.Halite;
import io.halite.jdbc.HaliteConnection;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** One connection to a database folder on any file system. */
public final class Client implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 60;

  private final HaliteConnection connection;

  public Client(Path folder) throws SQLException {
    this(folder, Map.of());
  }

  public Client(Path folder, Map<String, String> settings) throws SQLException {
    try (Halite halite = Halite.open(folder, settings)) {
      connection = halite.getConnection();
    }
  }

  public HaliteConnection connection() {
    return connection;
  }

  public Rows run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql)
          ? Rows.read(statement.getResultSet())
          : new Rows(List.of(), List.of());
    }
  }

  /** The first row's columns as text, with a comma and a space between them. */
  public String line(String sql) throws SQLException {
    return run(sql).lines().get(0);
  }

  public String answeredBy() throws SQLException {
    return line("SELECT answered_by FROM sys.last_query");
  }

  /** Returns once no job of any process is queued or running. */
  public void awaitJobs() throws Exception {
    await(
        () -> run("SELECT 1 FROM sys.jobs WHERE state IN ('queued', 'running')").lines().isEmpty());
  }

  /** Waits for what another thread or process is sure to bring about. */
  public static void await(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (!condition.call()) {
      assertThat(System.nanoTime() - deadline).as("the wait is overdue").isNegative();
      Thread.sleep(10);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
