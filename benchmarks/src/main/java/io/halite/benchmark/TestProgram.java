package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.halite.planner.logical.Lists;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A measuring program among a module's tests, which have the servers that it needs. It runs on
 * their class path, so that no other benchmark loads those jars.
 */
record TestProgram(
    String module, List<String> mavenOptions, String mainClass, List<String> jvmOptions) {
  private static final String CLASS_PATH = "target/test.classpath";

  /** Compiles and runs it, and returns what it printed. */
  String output(List<String> arguments) throws IOException {
    Path home = Path.of(System.getProperty("halite.home", ".")).toAbsolutePath();
    Path folder = home.resolve(module);
    if (!Files.isDirectory(folder)) {
      throw new Run.Skipped("it compiles " + module + ", and so runs only in a checkout");
    }
    String compile =
        "mvn -B -q -Dquick -pl %s -am test-compile dependency:build-classpath -Dmdep.outputFile=%s";
    output(
        home,
        Lists.concat(
            Splitter.on(' ').splitToList(compile.formatted(module, CLASS_PATH)), mavenOptions));
    String classPath =
        String.join(
            File.pathSeparator,
            folder.resolve("target/test-classes").toString(),
            folder.resolve("target/classes").toString(),
            Files.readString(folder.resolve(CLASS_PATH)).strip());
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", classPath, mainClass));
    command.addAll(arguments);
    return output(home, command);
  }

  private static String output(Path folder, List<String> command) throws IOException {
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(Redirect.INHERIT)
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command.get(0) + " failed: " + printed);
    }
    return printed;
  }
}
