package io.halite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.jline.reader.History;
import org.junit.jupiter.api.Test;

class ShellHistoryTest {
  @Test
  void noLineWithAPasswordIsKept() {
    History history = new Shell.DiscreetHistory();
    List<String> kept = List.of("SELECT user, password FROM logins;", "SELECT 'create user';");
    Stream.concat(
            kept.stream(),
            Stream.of(
                "CREATE USER ana PASSWORD 'secret';",
                "SELECT 1; alter /* now */ user ana\n password 'secret';",
                "CRATE USER ana WITH PASSWORD 'secret';",
                "CREATE EXTERNAL TABLE t STORED AS JDBC LOCATION 'jdbc:postgresql://h/d?password=secret';",
                "CREATE EXTERNAL TABLE t STORED AS JDBC LOCATION 'x' OPTIONS (table 't', password 'secret');",
                "CREATE EXTERNAL TABLE t STORED AS KAFKA LOCATION 'ana:secret@h:1/t';",
                "!open jdbc:halite:db ana secret",
                " !conn jdbc:halite:db ana secret",
                "!connect jdbc:halite:db ana secret"))
        .forEach(history::add);
    assertThat(history).extracting(History.Entry::line).isEqualTo(kept);
  }
}
