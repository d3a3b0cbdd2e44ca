package io.halite.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The harness is only worth having if it fails when it should. */
class WarehouseTest {
  @Test
  void aScriptReportsEveryFaultWithItsLine(@TempDir Path folder) throws Exception {
    Path script = folder.resolve("faulty.sql");
    Files.writeString(
        script,
        """
        data: t FROM (VALUES (1), (2)) v(x);
        any: SELECT x FROM t == SELECT x + 1 FROM t;
        any: SELECT x FROM t ORDER BY x == SELECT x FROM t ORDER BY x DESC;
        index: SELECT SUM(x) FROM t;
        error 22: SELECT x FROM t;
        error 22: SELECT y FROM t;
        true: SELECT 1 = 2;
        none: SELECT 1.00000000000000000001 == SELECT 1.00000000000000000002;
        source: SELECT x FROM t == SELECT x FROM t ORDER BY x DESC;
        """);
    assertThatThrownBy(() -> Script.run(script, folder))
        .isInstanceOf(AssertionError.class)
        .satisfies(
            failure ->
                assertThat(failure.getMessage().lines().filter(line -> line.startsWith("faulty")))
                    .extracting(line -> line.split(":", -1)[1])
                    .containsExactly("2", "3", "4", "5", "6", "7", "8"));
  }
}
