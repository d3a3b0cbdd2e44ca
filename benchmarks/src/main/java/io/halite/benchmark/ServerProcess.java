package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code halite serve} in a JVM of its own, on free loopback ports. */
final class ServerProcess implements AutoCloseable {
  static final String USER = "admin";

  private final Process process;
  private final String greeting;

  /** The database must have no admin yet, so that the server prints a password. */
  ServerProcess(Path database) throws IOException {
    process =
        new ProcessBuilder(
                tool("java"),
                "-Xmx1g",
                // The whole heap is resident from the start, so growth shows what is beside it.
                "-Xms1g",
                "-XX:+AlwaysPreTouch",
                "-cp",
                System.getProperty("java.class.path"),
                io.halite.cli.Main.class.getName(),
                "serve",
                database.toString(),
                "--port=0",
                "--pg-port=0")
            .redirectErrorStream(true)
            .start();
    StringBuilder lines = new StringBuilder();
    BufferedReader output = process.inputReader(UTF_8);
    for (String line = ""; !line.equals("Ready."); lines.append(line).append('\n')) {
      line = output.readLine();
      if (line == null) {
        throw new IOException("The server did not start:\n" + lines);
      }
    }
    greeting = lines.toString();
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  String password() {
    return printed("with the password (\\S+)");
  }

  /** The first group of a pattern, in what the server printed on starting. */
  String printed(String pattern) {
    return find(pattern, greeting);
  }

  private static String find(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    if (!matcher.find()) {
      throw new IllegalStateException("Nothing matches " + pattern + " in " + text);
    }
    return matcher.group(1);
  }

  /** What a full collection leaves of the heap. */
  long liveHeapBytes() throws IOException {
    String histogram = output(tool("jcmd"), String.valueOf(process.pid()), "GC.class_histogram");
    return Long.parseLong(find("(?m)^Total +\\d+ +(\\d+)", histogram));
  }

  long residentBytes() throws IOException {
    String kilobytes = output("ps", "-o", "rss=", "-p", String.valueOf(process.pid()));
    return 1024 * Long.parseLong(kilobytes.strip());
  }

  private static String output(String... command) throws IOException {
    return new String(new ProcessBuilder(command).start().getInputStream().readAllBytes(), UTF_8);
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
