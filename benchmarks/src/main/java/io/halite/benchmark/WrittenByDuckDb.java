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

/** A sample of one table, named as the sample is, in one file that DuckDB writes. */
interface WrittenByDuckDb extends Sample {
  /** DuckDB's query for the table's rows. */
  String rows(double scale);

  @Override
  default void generate(Path folder, double scale) {
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      Path file = Files.createDirectories(folder.resolve(name())).resolve("2025.parquet");
      SampleFiles.execute(duckdb, "COPY (" + rows(scale) + ") TO " + SampleFiles.literal(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  default List<String> models() {
    return List.of();
  }

  @Override
  default List<Query> queries() {
    return List.of();
  }
}
