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

/** A sample of one table, in files that DuckDB writes. */
interface WrittenByDuckDb extends Sample {
  /** DuckDB's query for the rows of each file. */
  List<String> rows(double scale);

  default String table() {
    return name();
  }

  @Override
  default void generate(Path folder, double scale) {
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      Path table = Files.createDirectories(folder.resolve(table()));
      int number = 0;
      for (String rows : rows(scale)) {
        Path file = table.resolve(number++ + ".parquet");
        SampleFiles.execute(duckdb, "COPY (" + rows + ") TO " + SampleFiles.literal(file));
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
