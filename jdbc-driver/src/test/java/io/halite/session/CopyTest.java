package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What COPY leaves on the disk. The script copy.sql checks what its files hold. */
class CopyTest {
  @TempDir Path folder;

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void assertRefused(Connection connection, String sql, String state) {
    assertThat(catchThrowableOfType(SQLException.class, () -> run(connection, sql)).getSQLState())
        .isEqualTo(state);
  }

  private Connection connect(String settings) throws SQLException {
    return DriverManager.getConnection("jdbc:halite:" + folder.resolve("db") + settings);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.json.gz", "a.parquet"})
  void failureOrTimeoutLeavesTheOldFileAlone(String name) throws Exception {
    Path out = Files.createDirectory(folder.resolve("out"));
    Path target = Files.writeString(out.resolve(name), "old");
    try (Connection connection = connect("");
        Statement statement = connection.createStatement()) {
      assertRefused(
          connection,
          "COPY (SELECT 1 / (150000 - i) FROM range(200000) t(i)) TO '" + target + "'",
          "22012");
      if (name.endsWith(".gz")) {
        statement.setQueryTimeout(1);
        assertThatThrownBy(
                () ->
                    statement.execute("COPY (SELECT * FROM range(1000000000)) TO '" + target + "'"))
            .isInstanceOf(SQLTimeoutException.class);
      }
    }
    assertThat(target).hasContent("old");
    try (Stream<Path> left = Files.list(out)) {
      assertThat(left).containsExactly(target);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.csv' (BOM, FORMULAS 'escape')",
        "a.csv.zst' (FORMULAS 'keep', HEADER false)",
        "a.json'",
        "a.json.gz' (ARRAY)",
        "a.parquet'"
      })
  void threadsChangeNoByte(String target) throws Exception {
    // The long texts overflow their slices.
    String query =
        """
        SELECT CHR(65279) || i AS marked, i, IF(i % 7 = 0, NULL, i / 8) AS d, [i, NULL] AS list,
          ['=1+1', 'a,"b"', '', 'é', NULL][i % 5 + 1] AS odd,
          REPEAT('x', IF(i BETWEEN 5000 AND 5030, 100000, 1)) AS wide
        FROM range(9000) t(i)""";
    for (int threads : new int[] {1, 4}) {
      try (Connection connection = connect(";threads=" + threads)) {
        run(connection, "COPY (" + query + ") TO '" + folder.resolve(threads + "-") + target);
      }
    }
    String name = target.substring(0, target.indexOf('\''));
    assertThat(Files.mismatch(folder.resolve("1-" + name), folder.resolve("4-" + name)))
        .isEqualTo(-1);
  }

  @Test
  void theFirstFormulaIsTheOneRefused() throws Exception {
    Path target = folder.resolve("a.csv");
    String query = "SELECT i, IF(i < 2040, 'text', '=A' || i) FROM range(9000) t(i)";
    try (Connection connection = connect(";threads=4")) {
      assertThatThrownBy(() -> run(connection, "COPY (" + query + ") TO '" + target + "'"))
          .hasMessageContaining("=A2040");
    }
    assertThat(target).doesNotExist();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void followsLinksAndKeepsAFilePrivate() throws Exception {
    Path target = Files.writeString(folder.resolve("a.csv"), "n\n1\n");
    Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link.csv"), target);
    try (Connection connection = connect("");
        PreparedStatement copy =
            connection.prepareStatement("COPY (SELECT ? AS n) TO '" + link + "'")) {
      run(connection, "CREATE EXTERNAL TABLE a STORED AS CSV LOCATION '" + target + "'");
      run(connection, "CREATE VIEW v AS SELECT * FROM a");
      assertRefused(connection, "COPY v TO '" + link + "'", "22023");
      Path catalog =
          Files.createSymbolicLink(folder.resolve("door"), folder.resolve("db/_catalog"));
      assertRefused(
          connection, "COPY a TO '" + catalog.resolve("lock") + "' (FORMAT csv)", "22023");
      copy.setInt(1, 7);
      copy.execute();
    }
    assertThat(link).isSymbolicLink();
    assertThat(target).hasContent("n\n7\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(target)))
        .isEqualTo("rw-------");
  }

  @Test
  void sparesTheDatabase() throws Exception {
    try (Connection connection = connect("")) {
      run(connection, "COPY (SELECT 1) TO '" + folder.resolve("db/mine.csv") + "'");
      assertRefused(
          connection,
          "COPY (SELECT 1) TO '" + folder.resolve("db/_catalog/versions/99.json") + "'",
          "22023");
      assertRefused(
          connection,
          "COPY (SELECT 1) TO '" + folder.resolve("db/_spill") + "' (FORMAT csv)",
          "22023");
    }
    try (Connection connection = connect(";read_only=true")) {
      assertRefused(
          connection, "COPY (SELECT 1) TO '" + folder.resolve("db/mine.csv") + "'", "25006");
      run(
          connection,
          "COPY (SELECT 1 AS n WHERE false) TO '" + folder.resolve("outside.csv") + "'");
    }
    assertThat(folder.resolve("outside.csv")).hasContent("n\n");
  }
}
