package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NestedTest {
  @Test
  void everySumIsRightAndReadsPartOfTheFile(@TempDir Path data) {
    ByteArrayOutputStream table = new ByteArrayOutputStream();
    Main main =
        new Main(
            new PrintStream(table, true, UTF_8),
            new PrintStream(OutputStream.nullOutputStream(), true, UTF_8));
    assertThat(main.run("nested", "--brief", "--scale=0.002", "--data=" + data)).isZero();
    assertThat(table.toString(UTF_8).lines())
        .filteredOn(line -> line.matches("- .*: 1?\\d\\.\\d% of the bytes, .*"))
        .hasSize(5);
  }
}
