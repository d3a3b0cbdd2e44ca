package io.halite;

import io.halite.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the SQL scripts: all of them, or with {@code -Dscript=} one file or parts of names. */
class ScriptTest {
  static List<Named<Path>> scripts() throws IOException {
    String wanted = System.getProperty("script", "");
    if (Files.isRegularFile(Path.of(wanted))) {
      return List.of(Named.of(wanted, Path.of(wanted)));
    }
    Path root = Path.of("src/test/resources/scripts");
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(file -> file.toString().endsWith(".sql"))
          .sorted()
          .map(file -> Named.of(root.relativize(file).toString(), file))
          .filter(file -> Stream.of(wanted.split(",", -1)).anyMatch(file.getName()::contains))
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scripts")
  void holds(Path script, @TempDir Path scratch) throws Exception {
    Script.run(script, scratch);
  }
}
