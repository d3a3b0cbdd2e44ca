package io.halite.benchmark;

import io.halite.Halite;
import io.halite.sample.Answer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.Text;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** Answers fetched as Arrow batches. The clock stops while a batch is copied out for checking. */
final class ArrowAnswers {
  private static final int DUCKDB_BATCH_ROWS = 65_536;

  private ArrowAnswers() {}

  static Answer of(Halite halite, BufferAllocator allocator, String sql)
      throws IOException, SQLException {
    long start = System.nanoTime();
    try (ArrowReader reader = halite.query(allocator, sql)) {
      return drain(reader, start);
    }
  }

  static Answer of(Connection duckdb, BufferAllocator allocator, String sql)
      throws IOException, SQLException {
    long start = System.nanoTime();
    try (Statement statement = duckdb.createStatement();
        ResultSet results = statement.executeQuery(sql);
        ArrowReader reader = export(results, allocator)) {
      return drain(reader, start);
    }
  }

  static ArrowReader export(ResultSet duckdb, BufferAllocator allocator) throws SQLException {
    return (ArrowReader)
        duckdb.unwrap(DuckDBResultSet.class).arrowExportStream(allocator, DUCKDB_BATCH_ROWS);
  }

  private static Answer drain(ArrowReader reader, long start) throws IOException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    long copying = 0;
    while (reader.loadNextBatch()) {
      long loaded = System.nanoTime();
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      for (int next = 0; next < batch.getRowCount(); next++) {
        int row = next;
        rows.add(
            batch.getFieldVectors().stream()
                .map(vector -> vector.getObject(row))
                .map(value -> value instanceof Text ? value.toString() : value)
                .toArray());
      }
      copying += System.nanoTime() - loaded;
    }
    return new Answer(rows, (System.nanoTime() - start - copying) / 1e6);
  }
}
