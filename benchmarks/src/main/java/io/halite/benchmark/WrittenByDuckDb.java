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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A sample in files that DuckDB writes. */
interface WrittenByDuckDb extends Sample {
  /** DuckDB's query for the rows of each file. */
  List<String> rows(double scale);

  default String table() {
    return name();
  }

  /** DuckDB's query for each other table, by name. */
  default Map<String, String> lookups(double scale) {
    return Map.of();
  }

  @Override
  default void generate(Path folder, double scale) {
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      Map<String, List<String>> tables = new HashMap<>(Map.of(table(), rows(scale)));
      lookups(scale).forEach((table, rows) -> tables.put(table, List.of(rows)));
      for (Map.Entry<String, List<String>> table : tables.entrySet()) {
        Path files = Files.createDirectories(folder.resolve(table.getKey()));
        int number = 0;
        for (String rows : table.getValue()) {
          Path file = files.resolve(number++ + ".parquet");
          SampleFiles.execute(duckdb, "COPY (" + rows + ") TO " + SampleFiles.literal(file));
        }
      }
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
