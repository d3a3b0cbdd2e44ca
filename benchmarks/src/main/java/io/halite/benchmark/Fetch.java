package io.halite.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Reads a long result out of each engine. A digest of every cell, in order, must agree. */
record Fetch(Engines engines, String query) {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private interface Way {
    /** Reads the whole result, and gives its digest if {@code checking}. */
    long read(boolean checking) throws IOException, SQLException;
  }

  static void visits(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Visits(), 0.5)) {
      new Fetch(engines, "SELECT * FROM visits").race(run);
    }
  }

  void race(Run run) throws IOException, SQLException {
    Times cells =
        race(
            run.rounds(0, 0, 1),
            checking -> cells(engines.halite, checking),
            checking -> cells(engines.duckdb, checking));
    run.report(cells.row("Fetch facts through JDBC").atLeast(1));
    try (BufferAllocator allocator = new RootAllocator()) {
      Times batches =
          race(
              run.rounds(0, 5, 5),
              checking -> batches(engines.database.query(allocator, query), checking),
              checking -> exported(engines.duckdb, allocator, checking));
      run.report(batches.row("Fetch them as Arrow").atLeast(1));
    }
  }

  private Times race(Race.Rounds rounds, Way halite, Way duckdb) throws IOException, SQLException {
    if (halite.read(true) != duckdb.read(true)) {
      throw new IllegalStateException("Wrong answer: " + query);
    }
    List<Times> times = new ArrayList<>();
    for (int run = 0; run < rounds.warmUp() + rounds.timed(); run++) {
      times.add(new Times(time(halite), time(duckdb)));
    }
    return Race.median(times.subList(rounds.warmUp(), times.size()));
  }

  private static double time(Way way) throws IOException, SQLException {
    long start = System.nanoTime();
    way.read(false);
    return Engines.millisecondsSince(start);
  }

  private long cells(Connection connection, boolean checking) throws SQLException {
    long digest = 0;
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(query)) {
      @Nullable Object[] row = new Object[results.getMetaData().getColumnCount()];
      while (results.next()) {
        for (int i = 0; i < row.length; i++) {
          row[i] = results.getObject(i + 1);
        }
        for (int i = 0; checking && i < row.length; i++) {
          digest = mix(digest, local(row[i]));
        }
      }
    }
    return digest;
  }

  private long exported(Connection duckdb, BufferAllocator allocator, boolean checking)
      throws IOException, SQLException {
    try (Statement statement = duckdb.createStatement();
        ResultSet results = statement.executeQuery(query)) {
      return batches(ArrowAnswers.export(results, allocator), checking);
    }
  }

  private static long batches(ArrowReader reader, boolean checking) throws IOException {
    long digest = 0;
    try (reader) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot batch = reader.getVectorSchemaRoot();
        List<FieldVector> columns = batch.getFieldVectors();
        for (int row = 0; checking && row < batch.getRowCount(); row++) {
          for (FieldVector column : columns) {
            digest = mix(digest, column.getObject(row));
          }
        }
      }
    }
    return digest;
  }

  /** Drivers choose different Java classes for days and times. */
  private static @Nullable Object local(@Nullable Object value) {
    if (value instanceof Timestamp timestamp) {
      return timestamp.toLocalDateTime();
    }
    return value instanceof Date date ? date.toLocalDate() : value;
  }

  private static long mix(long digest, @Nullable Object value) {
    return digest * MULTIPLIER + Objects.hashCode(value);
  }
}
