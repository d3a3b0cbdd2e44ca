package io.halite.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Reads a whole table out of each engine. A digest of every cell, in order, must agree. */
final class Fetch implements Benchmark {
  private static final String QUERY = "SELECT * FROM visits";
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private interface Way {
    /** Reads the whole result, and gives its digest if {@code checking}. */
    long read(boolean checking) throws IOException, SQLException;
  }

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Visits(), 0.5);
        BufferAllocator allocator = new RootAllocator()) {
      if (run.wants("jdbc")) {
        Times times =
            race(
                run.rounds(0, 0, 1),
                checking -> cells(engines.halite, checking),
                checking -> cells(engines.duckdb, checking));
        run.report(times.row("Through JDBC").atLeast(1));
      }
      if (run.wants("arrow")) {
        Times times =
            race(
                run.rounds(0, 5, 5),
                checking -> batches(engines.database.query(allocator, QUERY), checking),
                checking -> exported(engines.duckdb, allocator, checking));
        run.report(times.row("As Arrow").atLeast(1));
      }
    }
  }

  private static Times race(Race.Rounds rounds, Way halite, Way duckdb)
      throws IOException, SQLException {
    if (halite.read(true) != duckdb.read(true)) {
      throw new IllegalStateException("Wrong answer: " + QUERY);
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

  private static long cells(Connection connection, boolean checking) throws SQLException {
    long digest = 0;
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(QUERY)) {
      @Nullable Object[] row = new Object[results.getMetaData().getColumnCount()];
      while (results.next()) {
        for (int i = 0; i < row.length; i++) {
          row[i] = results.getObject(i + 1);
        }
        for (int i = 0; checking && i < row.length; i++) {
          digest = mix(digest, row[i] instanceof Date date ? date.toLocalDate() : row[i]);
        }
      }
    }
    return digest;
  }

  private static long exported(Connection duckdb, BufferAllocator allocator, boolean checking)
      throws IOException, SQLException {
    try (Statement statement = duckdb.createStatement();
        ResultSet results = statement.executeQuery(QUERY)) {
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

  private static long mix(long digest, @Nullable Object value) {
    return digest * MULTIPLIER + Objects.hashCode(value);
  }
}
