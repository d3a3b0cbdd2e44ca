package io.halite.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Runs after packaging, since only the real jar shows what was wrongly left out of it. */
class DriverJarIT extends WithServer {
  @Test
  void theJarAloneReachesAServer() throws Exception {
    start(new Served(folder));
    String own =
        Path.of(Program.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    ProcessBuilder program =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            "../jdbc-driver/target/halite-jdbc.jar" + File.pathSeparator + own,
            Program.class.getName());
    Process process = program.redirectErrorStream(true).start();
    try (var input = process.getOutputStream()) {
      input.write(served.url(Served.ADMIN).getBytes(UTF_8));
    }
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
        .endsWith("499500", "42P01");
    assertThat(process.waitFor()).isZero();
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws Exception {
      Connection connection =
          DriverManager.getConnection(new String(System.in.readAllBytes(), UTF_8));
      ResultSet sum = connection.createStatement().executeQuery("SELECT SUM(x) FROM t");
      sum.next();
      System.out.println(sum.getLong(1));
      try {
        connection.createStatement().execute("SELECT * FROM missing");
      } catch (SQLException failure) {
        System.out.println(failure.getSQLState());
      }
    }
  }
}
