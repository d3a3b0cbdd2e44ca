package io.halite.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A second JVM with the same folder open, which takes one command per line. */
final class OtherProcess implements AutoCloseable {
  private final Process process;

  OtherProcess(Path folder) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName(),
                folder.toString())
            .redirectErrorStream(true)
            .start();
  }

  void send(String command) throws IOException {
    Writer input = process.outputWriter(UTF_8);
    input.write(command + "\n");
    input.flush();
  }

  String reply() throws IOException {
    return process.inputReader(UTF_8).readLine();
  }

  String ask(String command) throws IOException {
    send(command);
    return reply();
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  public static void main(String[] arguments) throws IOException {
    Catalog catalog = Catalog.open(Path.of(arguments[0]));
    List<Object> held = new ArrayList<>();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String command = commands.readLine(); command != null; command = commands.readLine()) {
      switch (command) {
        case "lease" -> held.add(catalog.lease());
        case "schemas" -> CatalogTest.addSchemas(catalog, "theirs");
        case "write" -> {
          Workspace workspace = catalog.newWorkspace("m");
          held.add(workspace);
          Files.createFile(workspace.resolve(workspace.newFile(Contents.JANUARY, "partial")));
        }
        default -> throw new IllegalArgumentException(command);
      }
      System.out.println("holding " + held.size());
    }
  }
}
