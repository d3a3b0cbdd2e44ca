package io.halite.benchmark;

import io.halite.sample.Sample;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Payments in order of time, whose ids are hashes, so that every file's bounds span nearly all of
 * them. Each unit of scale is 60 million, in 500 files.
 */
final class Payments implements Sample {
  static final int FILE_ROWS = 120_000;

  /** The id of the row with the number {@code x}, in DuckDB's SQL. */
  static final String ID = "(hash(x::BIGINT) >> 1)::BIGINT";

  private static final String ROWS =
      """
      COPY (
        SELECT $id AS id, TIMESTAMP '2025-01-01' + to_milliseconds(x * 500) AS paid_at,
          (hash(x, 1) % 1000000)::INTEGER AS account,
          ['card', 'transfer', 'wallet', 'cash'][1 + (hash(x, 2) % 4)::INTEGER] AS method,
          ((hash(x, 3) % 100000) / 100)::DECIMAL(9, 2) AS amount
        FROM range($first, $first + $rows) r(x)
      ) TO\s\
      """;

  static int files(double scale) {
    return (int) Math.ceil(scale * 500);
  }

  @Override
  public String name() {
    return "payments";
  }

  @Override
  public void generate(Path folder, double scale) {
    try {
      Path table = Files.createDirectories(folder.resolve(name()));
      IntStream.range(0, files(scale)).parallel().forEach(number -> write(table, number));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Path table, int number) {
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:memory:payments")) {
      SampleFiles.execute(
          duckdb,
          ROWS.replace("$id", ID)
                  .replace("$first", Long.toString((long) number * FILE_ROWS))
                  .replace("$rows", Integer.toString(FILE_ROWS))
              + SampleFiles.literal(table.resolve(number + ".parquet")));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public List<String> models() {
    return List.of();
  }

  @Override
  public List<Query> queries() {
    return List.of();
  }
}
