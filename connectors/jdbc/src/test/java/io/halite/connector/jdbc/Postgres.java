package io.halite.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.testing.Client;
import io.halite.testing.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server of the test's own. Only its user {@code owner} needs no password. */
final class Postgres implements AutoCloseable {
  private static final Path DEBIAN = Path.of("/usr/lib/postgresql");

  /** PostgreSQL refuses to run as root. */
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final Path folder = Files.createTempDirectory("halite-postgres");
  private final int port = Loopback.freePort();
  private Process server;

  Postgres() throws Exception {
    if (IS_ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    run("initdb", "-D", "data", "-U", "owner", "-E", "UTF8", "--no-locale", "--no-sync");
    Files.writeString(
        folder.resolve("data/pg_hba.conf"),
        "host all owner 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    start();
  }

  String url() {
    return "jdbc:postgresql://" + Loopback.HOST + ":" + port + "/postgres";
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), "owner", "");
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = connect()) {
      connection.createStatement().execute(sql);
    }
  }

  void start() throws Exception {
    Path log = folder.resolve("log");
    server =
        command("postgres", "-D", "data", "-F", "-h", Loopback.HOST, "-p", "" + port, "-k", "")
            .redirectOutput(log.toFile())
            .start();
    Client.await(
        () -> {
          if (!server.isAlive()) {
            throw new IOException(Files.readString(log));
          }
          try {
            execute("SELECT 1");
            return true;
          } catch (SQLException starting) {
            return false;
          }
        });
  }

  void stop() throws IOException {
    run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
    server.onExit().join();
  }

  @Override
  public void close() throws IOException {
    stop();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private void run(String program, String... arguments) throws IOException {
    Process process = command(program, arguments).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(output);
    }
  }

  private ProcessBuilder command(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.add(locate(program));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
  }

  /** Debian keeps the server's programs off the PATH. */
  private static String locate(String program) throws IOException {
    try (Stream<Path> versions = Files.isDirectory(DEBIAN) ? Files.list(DEBIAN) : Stream.of()) {
      return versions
          .filter(version -> Files.exists(version.resolve("bin/postgres")))
          .max(Comparator.naturalOrder())
          .map(version -> version.resolve("bin").resolve(program).toString())
          .orElse(program);
    }
  }
}
