package io.halite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RehearsalTest {
  @Test
  void everyStatementRunsAndTheCubeAnswers(@TempDir Path parent) throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(output, true, UTF_8);
    Console console = new Console(InputStream.nullInputStream(), stream, stream, false);
    int status = Rehearsal.run(console, Files.createDirectory(parent.resolve("it's here")));
    assertThat(status).as(output.toString(UTF_8)).isZero();
    assertThat(output.toString(UTF_8)).contains("│ index ");
  }
}
