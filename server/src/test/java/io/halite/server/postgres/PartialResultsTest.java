package io.halite.server.postgres;

import static io.halite.server.testing.Served.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.server.testing.Served;
import io.halite.testing.Rows;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class PartialResultsTest extends WithPostgres {
  private static final String COUNT = "SELECT COUNT(*) FROM four";
  private static final String SET = "SET min_scanned_percent = 74.5";
  private static final String WARNING = "Partial result: it covers at least 75% of the scan";

  @Test
  void everyProtocolWarnsOfAPartialResultOrGetsAWholeOne() throws Exception {
    start(new Served(folder));
    Path files = Files.createDirectory(folder.resolve("four"));
    for (int file = 0; file < 4; file++) {
      Files.writeString(files.resolve(file + ".csv"), "x\n1\n2\n");
    }
    run("CREATE EXTERNAL TABLE four STORED AS CSV LOCATION '" + files + "'");

    for (Connection connection : List.of(served.connect(ADMIN), connect(ADMIN))) {
      try (connection;
          Statement statement = connection.createStatement()) {
        statement.execute(SET);
        assertThat(Rows.read(statement.executeQuery(COUNT)).only()).isEqualTo(6L);
        assertThat((Throwable) statement.getWarnings()).hasMessageStartingWith(WARNING);
        assertThat(statement.getWarnings().getSQLState()).isEqualTo("01000");
        statement.execute("SET min_scanned_percent = DEFAULT");
        assertThat(Rows.read(statement.executeQuery(COUNT)).only()).isEqualTo(8L);
        assertThat((Throwable) statement.getWarnings()).isNull();
      }
    }

    try (Connection avatica = served.avatica(ADMIN, "protobuf")) {
      execute(avatica, SET);
      assertThat(lines(avatica, COUNT)).containsExactly("8");
    }

    String body = "{\"sql\": \"" + COUNT + "\", \"settings\": {\"min_scanned_percent\": 75}}";
    JsonNode json = Served.json(served.send(ADMIN, "POST", "/api/query", body));
    assertThat(json.path("rows").toString()).as("%s", json).isEqualTo("[[6]]");
    assertThat(json.path("scanned_percent").asDouble()).isEqualTo(75);
    assertThat(json.path("warning").asText()).startsWith(WARNING);
    HttpResponse<String> csv = served.send(ADMIN, "POST", "/api/query?format=csv", body);
    assertThat(csv.headers().firstValue("Halite-Scanned-Percent")).hasValue("75");
    assertThat(served.send(ADMIN, "POST", "/api/query?format=arrow", body).body())
        .contains(WARNING);
    assertThat(served.send(ADMIN, "POST", "/api/query", Served.query(COUNT)).body())
        .doesNotContain("scanned_percent");
  }
}
