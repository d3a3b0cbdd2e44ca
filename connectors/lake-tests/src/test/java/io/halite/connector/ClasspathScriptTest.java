package io.halite.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code connectors/classpath} in a bare checkout, with a Maven that only notes its runs. */
@Tag("cluster")
@DisabledOnOs(OS.WINDOWS)
class ClasspathScriptTest {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo compiling >>runs
      sleep 0.5
      mkdir -p connectors/orc/target/classes
      printf %s "$(pwd -P)/metadata/target/classes" >connectors/orc/target/launcher.classpath
      """;

  @Test
  void simultaneousFirstUsesCompileOnce(@TempDir Path folder) throws Exception {
    Path root = folder.toRealPath();
    for (String script : List.of("connectors/classpath", "cli/lock.sh")) {
      Files.createDirectories(root.resolve(script).getParent());
      Files.copy(Path.of("../..", script), root.resolve(script), COPY_ATTRIBUTES);
    }
    Files.createDirectories(root.resolve("storage-adapter/src/main"));
    Files.createFile(root.resolve("pom.xml"));
    assertThat(Files.writeString(root.resolve("mvn"), MAVEN).toFile().setExecutable(true)).isTrue();
    ProcessBuilder use =
        new ProcessBuilder(root + "/connectors/classpath", "orc").redirectError(Redirect.DISCARD);
    use.environment().put("PATH", root + ":" + System.getenv("PATH"));
    use.environment().remove("HADOOP_CONF_DIR");

    for (Process started : List.of(use.start(), use.start(), use.start())) {
      assertThat(new String(started.getInputStream().readAllBytes(), UTF_8).strip())
          .isEqualTo(root + "/connectors/orc/target/classes:" + root + "/metadata/target/classes");
      assertThat(started.waitFor()).isZero();
    }
    assertThat(Files.readAllLines(root.resolve("runs"))).hasSize(1);
    assertThat(root.resolve("cli/target")).isEmptyDirectory();
  }
}
