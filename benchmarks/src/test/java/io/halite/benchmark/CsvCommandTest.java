package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvCommandTest {
  @Test
  void everyScanIsRightAndTimed(@TempDir Path data) {
    ByteArrayOutputStream table = new ByteArrayOutputStream();
    Main main =
        new Main(
            new PrintStream(table, true, UTF_8),
            new PrintStream(OutputStream.nullOutputStream(), true, UTF_8));
    assertThat(main.run("csv", "--scale=0.001", "--data=" + data)).isZero();
    assertThat(table.toString(UTF_8).lines())
        .filteredOn(line -> line.contains(" MB, "))
        .hasSize(10);
  }
}
