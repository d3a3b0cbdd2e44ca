package io.halite.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A second JVM that opens a database and runs one line of input after another. */
public final class Child implements AutoCloseable {
  private static final String OPEN = "open ";
  private static final String ALARM = "alarm ";
  private static final String STALL = "stall ";
  private static final String REPEAT = "repeat ";
  private static final String NOW = "now";

  private final Process process;

  public Child(Path folder) throws IOException {
    process = java(Child.class, "-Xmx256m").start();
    send(OPEN + folder);
  }

  /** A JVM with these options that starts quickly, and has the tests' class path. */
  public static ProcessBuilder java(Class<?> main, String... options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Collections.addAll(command, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");
    Collections.addAll(command, options);
    Collections.addAll(command, "-cp", System.getProperty("java.class.path"), main.getName());
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  /** Gives the statement's rows as one line. */
  public String run(String sql) throws IOException {
    send(sql);
    return reply();
  }

  /** Runs the statements round and round, and returns as it makes the given change to a file. */
  public void repeatUntil(long change, String... statements) throws IOException {
    send(ALARM + change);
    send(REPEAT + String.join(";", statements));
    expect(NOW);
  }

  /**
   * Starts a statement, and returns once it hangs for good, about to write a second file named so.
   */
  public void stallAtSecond(String pathPart, String sql) throws IOException {
    send(STALL + pathPart);
    send(sql);
    expect(NOW);
  }

  /** As {@code kill -9} does. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private void send(String line) throws IOException {
    Writer input = process.outputWriter(UTF_8);
    input.write(line + "\n");
    input.flush();
  }

  private String reply() throws IOException {
    String line;
    do {
      line = process.inputReader(UTF_8).readLine();
    } while (line != null && line.startsWith("SLF4J"));
    return String.valueOf(line);
  }

  private void expect(String wanted) throws IOException {
    String line = reply();
    if (!line.equals(wanted)) {
      throw new AssertionError("The child said " + line);
    }
  }

  public static void main(String[] arguments) throws IOException, SQLException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    WatchedFileSystem files = new WatchedFileSystem();
    try (Client client = new Client(files.getPath(lines.readLine().substring(OPEN.length())))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(ALARM)) {
          files.watch(alarm(Long.parseLong(line.substring(ALARM.length()))));
        } else if (line.startsWith(STALL)) {
          files.watch(stall(line.substring(STALL.length())));
        } else if (line.startsWith(REPEAT)) {
          repeat(client, line.substring(REPEAT.length()).split(";", -1));
        } else {
          System.out.println(String.join(" | ", client.run(line).lines()));
        }
      }
    }
  }

  /** It ends with its parent, should that die first. */
  private static void repeat(Client client, String[] statements) throws SQLException {
    ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
    while (parent.isAlive()) {
      for (String statement : statements) {
        client.run(statement);
      }
    }
  }

  private static WatchedFileSystem.Watcher alarm(long change) {
    AtomicLong left = new AtomicLong(change);
    return (operation, path) -> {
      if (operation.changesTheDisk() && left.getAndDecrement() == 0) {
        System.out.println(NOW);
        // The kill then lands among the next few operations, instead of hundreds later.
        LockSupport.parkNanos(100_000);
      }
    };
  }

  private static WatchedFileSystem.Watcher stall(String pathPart) {
    Set<Path> seen = ConcurrentHashMap.newKeySet();
    return (operation, path) -> {
      if (operation.changesTheDisk()
          && path.toString().contains(pathPart)
          && seen.add(path)
          && seen.size() > 1) {
        System.out.println(NOW);
        ProcessHandle.current().parent().orElseThrow().onExit().join();
      }
    };
  }
}
