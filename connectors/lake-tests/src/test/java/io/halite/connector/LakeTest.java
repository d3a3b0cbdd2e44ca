package io.halite.connector;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty database. */
abstract class LakeTest {
  @TempDir Path folder;
  Lake lake;

  @BeforeEach
  void open() throws SQLException {
    lake = new Lake(folder);
  }

  @AfterEach
  void close() throws SQLException {
    lake.close();
  }

  /** A name that no other test gives a folder in a store, or a database in the metastore. */
  String unique() {
    return "t" + folder.getFileName().toString().replaceAll("\\D", "");
  }

  /** A Parquet file of a query's rows. */
  Path parquet(String query) throws IOException, SQLException {
    Path file = Files.createTempDirectory(folder, "rows").resolve("rows.parquet");
    lake.run("COPY (" + query + ") TO '" + file + "'");
    return file;
  }
}
