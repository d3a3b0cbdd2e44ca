package io.halite.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.Halite;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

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

  @Override
  public void close() throws IOException, SQLException {
    duckdb.close();
    halite.close();
    database.close();
    MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
