package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookupTest {
  @Test
  void eachWayFindsTheRow(@TempDir Path data) {
    ByteArrayOutputStream table = new ByteArrayOutputStream();
    PrintStream log = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
    Main main = new Main(new PrintStream(table, true, UTF_8), log);

    assertThat(main.run("lookup", "--brief", "--scale=0.004", "--data=" + data)).isZero();
    assertThat(table.toString(UTF_8))
        .contains("| One id in 2 files, no index |", "| One id in 2 files, Bloom index |");
  }
}
