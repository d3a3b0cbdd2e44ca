package io.halite.sample;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** A sample on disk: a folder for each table and a JSON file for each model. */
public record SampleFiles(Sample sample, Path folder) {
  /** The sample's files under {@code parent}, generated unless an earlier call left them there. */
  public static SampleFiles generate(Sample sample, double scale, Path parent) throws IOException {
    if (!(scale > 0) || Double.isInfinite(scale)) {
      throw ErrorCode.INVALID_ARGUMENT.error("The scale must be above 0, but is " + scale);
    }
    String name =
        sample.name() + "-" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    Path folder = parent.toAbsolutePath().normalize().resolve(name);
    if (!Files.isDirectory(folder)) {
      // The folder takes its name only when whole, so an interrupted run is never reused.
      Path partial = folder.resolveSibling(name + ".partial");
      if (Files.exists(partial)) {
        MoreFiles.deleteRecursively(partial, RecursiveDeleteOption.ALLOW_INSECURE);
      }
      sample.generate(Files.createDirectories(partial), scale);
      Files.move(partial, folder);
    }
    SampleFiles files = new SampleFiles(sample, folder);
    for (String model : sample.models()) {
      Files.writeString(files.modelFile(model), Resources.text(sample.getClass(), model + ".json"));
    }
    return files;
  }

  public List<String> tables() throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(Files::isDirectory)
          .map(table -> table.getFileName().toString())
          .sorted()
          .toList();
    }
  }

  public void createTables(Connection halite) throws IOException, SQLException {
    for (String table : tables()) {
      execute(
          halite,
          "CREATE OR REPLACE EXTERNAL TABLE \""
              + table
              + "\" STORED AS PARQUET LOCATION "
              + literal(folder.resolve(table)));
    }
  }

  /** Gives DuckDB the same tables, as views of the same files. */
  public void createViews(Connection duckdb) throws IOException, SQLException {
    for (String table : tables()) {
      execute(
          duckdb,
          "CREATE VIEW \""
              + table
              + "\" AS FROM "
              + literal(folder.resolve(table).resolve("*.parquet")));
    }
  }

  public void buildModel(Connection halite, String model) throws SQLException {
    execute(halite, "CREATE OR REPLACE MODEL FROM " + literal(modelFile(model)));
    execute(halite, "BUILD MODEL " + model);
  }

  /** Runs a statement and discards any rows. */
  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** A path as an SQL string. */
  public static String literal(Path path) {
    return TextForms.literal(path.toString());
  }

  public Path modelFile(String model) {
    return folder.resolve(model + ".json");
  }
}
