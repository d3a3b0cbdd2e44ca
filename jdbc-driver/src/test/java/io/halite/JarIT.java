package io.halite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs after packaging, since only the real jar shows what was wrongly left out of it. */
class JarIT {
  @Test
  void theJarAloneServesTheDriverInSilence(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("sales.csv"), "city,day,amount\nOslo,2025-01-01,1\nOslo,2025-02-01,2\n");
    String classPath =
        Path.of("target/halite-jdbc.jar").toAbsolutePath()
            + File.pathSeparator
            + Path.of("target/test-classes").toAbsolutePath();
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                Program.class.getName())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(output.lines().filter(line -> !isFromJvm(line)))
        .containsExactly("amount", "OSLO 3", "[index]", "[3]");
    assertThat(process.waitFor()).isZero();
  }

  /** Newer JVMs warn of Unsafe and of native libraries. */
  private static boolean isFromJvm(String line) {
    return line.isEmpty() || line.startsWith("WARNING: ") || line.startsWith("Picked up ");
  }

  /** A user's program. It leaves a connection open, which must not keep its JVM alive. */
  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws Exception {
      Connection connection = DriverManager.getConnection("jdbc:halite:db");
      Statement statement = connection.createStatement();
      statement.execute("CREATE EXTERNAL TABLE sales STORED AS CSV LOCATION 'sales.csv'");
      statement.execute(
          "CREATE MODEL m PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM sales GROUP BY city");
      statement.execute("BUILD MODEL m");
      ResultSet columns = connection.getMetaData().getColumns(null, "main", "sales", "a%");
      columns.next();
      System.out.println(columns.getString("COLUMN_NAME"));
      ResultSet rows =
          statement.executeQuery("SELECT {fn UCASE(city)}, SUM(amount) FROM sales GROUP BY 1");
      rows.next();
      System.out.println(rows.getString(1) + " " + rows.getLong(2));
      try (Halite halite = Halite.open(Path.of("db"))) {
        for (String sql :
            new String[] {
              "SELECT answered_by FROM sys.query_history", "SELECT SUM(amount) FROM sales"
            }) {
          try (ArrowReader reader = halite.query(sql)) {
            reader.loadNextBatch();
            System.out.println(reader.getVectorSchemaRoot().getVector(0));
          }
        }
      }
    }
  }
}
