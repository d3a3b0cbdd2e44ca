package io.halite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ServeCommandTest {
  private static final Pattern EXAMPLE = Pattern.compile("(?m)^\\$ (curl .*)\\n((?:[^$`].*\\n)*)");

  @TempDir Path folder;
  private Process server;
  private String password;
  private String address;

  @Test
  @Tag("cluster")
  void aRealProcessServesItsPageAndDrainsOnSigterm() throws Exception {
    start();
    List<MatchResult> examples =
        EXAMPLE.matcher(Files.readString(Path.of("docs/server.md"))).results().toList();
    assertThat(examples).isNotEmpty();
    for (MatchResult example : examples) {
      assertThat(shell(example.group(1))).isEqualTo(example.group(2).strip());
    }
    String url = "jdbc:halite://" + address + ";password=" + password;
    assertThat(
            Run.of(
                    "sql",
                    url,
                    "-u",
                    "admin",
                    "--format=csv",
                    "-e",
                    "SELECT MAX(city) FROM shops WHERE id < 3")
                .out())
        .contains("Paris");
    assertThat(Run.of("sql", url + "x", "-u", "admin", "-e", "SELECT 1").err())
        .contains("28P01")
        .doesNotContain(password);

    try (Connection connection = DriverManager.getConnection(url + ";user=admin")) {
      // Far more than sockets can buffer, so it is still open when the signal comes.
      ResultSet rows =
          connection
              .createStatement()
              .executeQuery(
                  "WITH RECURSIVE n(x) AS (VALUES (1) UNION ALL SELECT x + 1 FROM n WHERE x < 200)"
                      + " SELECT REPEAT('.', 1000) || (a.x * 1000 + b.x) FROM n a, n b");
      server.toHandle().destroy();
      while (!shell("curl -s localhost:8765/api/health").contains("draining")) {
        assertThat(server.isAlive()).isTrue();
      }
      assertThat(shell(examples.get(1).group(1))).contains("57P03");
      int count = 0;
      while (rows.next()) {
        count++;
      }
      assertThat(count).isEqualTo(200 * 200);
    }
    assertThat(server.inputReader(UTF_8).lines()).containsExactly("Draining...", "Stopped.");
  }

  @Test
  void aWrongOptionLeavesNothingBehind() {
    Path database = folder.resolve("db");
    Run run =
        Run.of("serve", database.toString(), "--port=0", "--no-pg", "--root", folder + "/none");
    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("is not a folder");
    assertThat(database).doesNotExist();
  }

  private void start() throws IOException {
    server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                folder.resolve("db").toString(),
                "--port=0",
                "--pg-port=0",
                "--root=sample-models/shop")
            .redirectErrorStream(true)
            .start();
    BufferedReader output = server.inputReader(UTF_8);
    for (String line = output.readLine(); !"Ready.".equals(line); line = output.readLine()) {
      assertThat(line).isNotNull().doesNotStartWith("Error");
      if (line.contains("with the password ")) {
        password = line.substring(line.lastIndexOf(' ') + 1);
      } else if (line.contains("http://")) {
        address = line.substring(line.lastIndexOf('/') + 1);
      }
    }
    assertThat(address).startsWith("127.0.0.1:");
  }

  private String shell(String command) throws IOException {
    assertThat(command).contains("localhost:8765");
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", command.replace("localhost:8765", address));
    shell.environment().put("PASSWORD", password);
    shell.environment().put("no_proxy", "*");
    return new String(
            shell.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8)
        .strip();
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.destroyForcibly().onExit().join();
    }
  }
}
