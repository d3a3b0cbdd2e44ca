package io.halite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs after packaging, since only the real jar shows what was wrongly left out or renamed. */
class JarIT {
  private static final Path TARGET = Path.of("target").toAbsolutePath();
  private static final String JAR = TARGET.resolve("halite-jdbc.jar").toString();

  @TempDir Path folder;

  @Test
  void onlyArrowAndTheNativeCodecsKeepTheirNames() throws IOException {
    List<String> kept =
        List.of(
            "org/apache/arrow/",
            "com/google/flatbuffers/",
            "com/github/luben/zstd/",
            "org/xerial/snappy/",
            "META-INF/services/java.sql.Driver");
    try (ZipFile jar = new ZipFile(JAR)) {
      assertThat(
              jar.stream()
                  .filter(entry -> !entry.isDirectory())
                  .map(ZipEntry::getName)
                  .filter(name -> !name.matches("io/halite/.*|META-INF/services/io\\.halite\\..*"))
                  .filter(name -> !name.matches("META-INF/(maven/.*|native-image/.*|[^/]*)"))
                  .filter(name -> !name.matches("\\w+/\\w+/libzstd-jni-.*"))
                  .map(name -> kept.stream().filter(name::startsWith).findAny().orElse(name))
                  .distinct())
          .containsExactlyInAnyOrderElementsOf(kept);
    }
  }

  @Test
  void theJarAloneServesTheDriverInSilence() throws Exception {
    runProgram(List.of(), JAR);
  }

  @Test
  @Tag("cluster")
  void theJarWorksBehindOlderVersionsOfItsLibraries() throws Exception {
    assertThat(TARGET.resolve("host-libraries")).isNotEmptyDirectory();
    runProgram(
        // That older Arrow asks this of any program.
        List.of("--add-opens=java.base/java.nio=ALL-UNNAMED"),
        TARGET.resolve("host-libraries") + File.separator + "*" + File.pathSeparator + JAR);
  }

  private void runProgram(List<String> options, String classPath) throws Exception {
    Files.writeString(
        folder.resolve("sales.csv"),
        "city,day,buyer,amount\nOslo,2025-01-01,ann,1\nOslo,2025-02-01,bo,2\n");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    command.addAll(options);
    command.addAll(
        List.of(
            "-cp",
            classPath + File.pathSeparator + TARGET.resolve("test-classes"),
            Program.class.getName()));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(output.lines().filter(line -> !isFromJvm(line)))
        .containsExactly(
            "amount", "OSLO 3 2 2", "[index]", "[3]", "bo", "bo", "bo", "bo", "42804 true");
    assertThat(process.waitFor()).isZero();
  }

  /** Newer JVMs warn of Unsafe and of native libraries. */
  private static boolean isFromJvm(String line) {
    return line.isEmpty() || line.startsWith("WARNING: ") || line.startsWith("Picked up ");
  }

  /**
   * A user's program, which reaches every library that loads something by name. It leaves a
   * connection open, which must not keep its JVM alive.
   */
  static final class Program {
    private static final String MEASURES =
        "SUM(amount), COUNT(DISTINCT buyer), APPROX_COUNT_DISTINCT(buyer)";

    private Program() {}

    public static void main(String[] arguments) throws Exception {
      Connection connection = DriverManager.getConnection("jdbc:halite:db");
      Statement statement = connection.createStatement();
      statement.execute("CREATE EXTERNAL TABLE sales STORED AS CSV LOCATION 'sales.csv'");
      statement.execute(
          "CREATE MODEL m PARTITION BY day EVERY MONTH AS SELECT "
              + MEASURES
              + ", APPROX_QUANTILE(amount, 0.5) FROM sales GROUP BY city");
      statement.execute("BUILD MODEL m");
      ResultSet columns = connection.getMetaData().getColumns(null, "main", "sales", "a%");
      columns.next();
      System.out.println(columns.getString("COLUMN_NAME"));
      print(statement, "SELECT {fn UCASE(city)}, " + MEASURES + " FROM sales GROUP BY 1");
      readArrow();
      readBack(statement, "snappy.parquet", "(COMPRESSION snappy)", "PARQUET");
      readBack(statement, "zstd.parquet", "(COMPRESSION zstd)", "PARQUET");
      readBack(statement, "sales.csv.zst", "", "CSV");
      readBack(statement, "sales.json", "", "JSON");
      try {
        statement.execute("SELECT city FROM sales WHERE day");
      } catch (SQLException refused) {
        // The words come from Calcite's resource bundle.
        System.out.println(refused.getSQLState() + " " + refused.getMessage().contains("WHERE"));
      }
    }

    private static void readArrow() throws SQLException, IOException {
      try (Halite halite = Halite.open(Path.of("db"))) {
        // This class was compiled against the ordinary artifact.
        halite.getConnection().createStatement().getConnection().close();
        for (String sql :
            List.of("SELECT answered_by FROM sys.query_history", "SELECT SUM(amount) FROM sales")) {
          try (ArrowReader reader = halite.query(sql)) {
            reader.loadNextBatch();
            System.out.println(reader.getVectorSchemaRoot().getVector(0));
          }
        }
      }
    }

    private static void readBack(Statement statement, String file, String options, String format)
        throws SQLException {
      statement.execute("COPY (SELECT * FROM sales) TO '" + file + "' " + options);
      statement.execute(
          "CREATE OR REPLACE EXTERNAL TABLE back STORED AS " + format + " LOCATION '" + file + "'");
      statement.execute("CREATE INDEX IF NOT EXISTS i ON back USING BLOOM (amount)");
      print(statement, "SELECT buyer FROM back WHERE amount = 2 AND REGEXP_LIKE(buyer, 'o$')");
      statement.execute("DROP INDEX i");
    }

    private static void print(Statement statement, String query) throws SQLException {
      ResultSet rows = statement.executeQuery(query);
      rows.next();
      List<String> values = new ArrayList<>();
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        values.add(rows.getString(i));
      }
      System.out.println(String.join(" ", values));
    }
  }
}
