package io.halite.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.server.core.ServerSettings;
import io.halite.server.testing.Served;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RootsTest {
  @TempDir Path folder;

  @Test
  void aServerWithNoRootRefusesEveryFileAndNamesTheOption() throws Exception {
    Path file = Files.writeString(folder.resolve("t.csv"), "x\n1\n");
    try (Served served = new Served(folder, usual -> ServerSettings.onLoopback(List.of()));
        Connection admin = served.connect(Served.ADMIN);
        Statement statement = admin.createStatement()) {
      for (String naming :
          List.of(
              "CREATE EXTERNAL TABLE t STORED AS CSV LOCATION",
              "ADVISE FROM",
              "EXPLAIN BUILD MODEL FROM",
              "SET spark.halite.staging =")) {
        assertThatThrownBy(() -> statement.execute(naming + " '" + file + "'"), naming)
            .hasMessageContaining("--root FOLDER")
            .isInstanceOfSatisfying(
                SQLException.class,
                refusal -> assertThat(refusal.getSQLState()).isEqualTo("42501"));
      }
    }
  }
}
