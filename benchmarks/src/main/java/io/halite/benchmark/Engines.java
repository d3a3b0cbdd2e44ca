package io.halite.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.Halite;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import io.halite.sample.StarQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;

/** A new Halite database and a new DuckDB one, each with a sample's tables over the same files. */
final class Engines implements AutoCloseable {
  final SampleFiles files;

  /** A folder that is deleted on closing. */
  final Path scratch;

  final Path folder;
  final Halite database;
  final Connection halite;
  final Connection duckdb;

  Engines(SampleFiles files) throws IOException, SQLException {
    this.files = files;
    scratch = Files.createTempDirectory("halite-benchmark");
    folder = scratch.resolve("halite");
    database = Halite.open(folder);
    halite = database.getConnection();
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    SampleFiles.execute(
        duckdb, "SET temp_directory = " + SampleFiles.literal(scratch.resolve("spill")));
    // Nothing here needs an extension, so DuckDB has no reason to reach the network.
    SampleFiles.execute(duckdb, "SET autoinstall_known_extensions = false");
    files.createViews(duckdb);
    files.createTables(halite);
  }

  /** Halite's answer, which {@code sys.last_query} must confirm to have come in the way given. */
  Answer ask(String sql, String answeredBy) throws SQLException {
    return median(sql, answeredBy, 1);
  }

  /** The same, for the median of several runs. */
  Answer median(String sql, String answeredBy, int runs) throws SQLException {
    Answer answer = Answer.median(halite, sql, runs);
    if (!LastQuery.of(halite).answeredBy().equals(answeredBy)) {
      throw new IllegalStateException("Not answered by " + answeredBy + ": " + sql);
    }
    return answer;
  }

  static void check(Answer actual, Answer expected, Object query) {
    Optional<String> difference = actual.differenceInAnyOrder(expected);
    if (difference.isPresent()) {
      Object text = query instanceof StarQuery star ? star.sql() : query;
      throw new IllegalStateException("Wrong answer, " + difference.get() + ": " + text);
    }
  }

  /** The milliseconds that a statement takes in Halite. */
  double time(String statement) throws SQLException {
    long start = System.nanoTime();
    SampleFiles.execute(halite, statement);
    return millisecondsSince(start);
  }

  /** The name of the sample's first model. */
  String model() {
    return files.sample().models().get(0);
  }

  /** Creates and builds that model, and returns the milliseconds. */
  double buildModel() throws SQLException {
    long start = System.nanoTime();
    files.buildModel(halite, model());
    return millisecondsSince(start);
  }

  /** Points a table of both engines at a folder of Parquet files. */
  void declare(String table, Path location, boolean pinned) throws SQLException {
    SampleFiles.execute(
        halite,
        "CREATE OR REPLACE EXTERNAL TABLE %s STORED AS PARQUET LOCATION %s OPTIONS (pinned '%s')"
            .formatted(table, SampleFiles.literal(location), pinned));
    SampleFiles.execute(
        duckdb,
        "CREATE OR REPLACE VIEW %s AS FROM %s"
            .formatted(table, SampleFiles.literal(location.resolve("*.parquet"))));
  }

  /** The size of Halite's whole database. */
  long bytesOnDisk() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }

  static double millisecondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e6;
  }

  @Override
  public void close() throws IOException, SQLException {
    duckdb.close();
    halite.close();
    database.close();
    MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
