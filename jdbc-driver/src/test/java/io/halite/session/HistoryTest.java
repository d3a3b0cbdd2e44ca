package io.halite.session;

import static io.halite.testing.Client.await;
import static io.halite.testing.WithWarehouse.assertState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Client;
import io.halite.testing.Shop;
import io.halite.testing.WatchedFileSystem;
import io.halite.testing.WithShop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class HistoryTest extends WithShop {
  private static final String QUERIES = "SELECT query FROM sys.query_history ORDER BY query_id";

  @Test
  void queriesAndHitsOutliveRestartsAndATornLine() throws Exception {
    run("BUILD MODEL m", Shop.QUERY, "SELECT 1");
    Files.writeString(
        database.resolve("_catalog/history/recent.jsonl"), "\n{\"id\":1,\"que", APPEND);
    run(Shop.QUERY);
    try (Client client = new Client(database)) {
      shop.check(client);
      assertThat(client.run(QUERIES).lines())
          .containsExactly(Shop.QUERY, "SELECT 1", Shop.QUERY, Shop.QUERY);
      assertThat(
              client.line("SELECT answered_by, row_count FROM sys.query_history ORDER BY query_id"))
          .isEqualTo("index, 2");
      assertThat(client.line("SELECT hits FROM sys.layouts")).isEqualTo("3");
    }
  }

  @Test
  void anotherThreadWritesItWhileTheDatabaseIsOpen() throws Exception {
    WatchedFileSystem files = new WatchedFileSystem();
    Set<Thread> writers = ConcurrentHashMap.newKeySet();
    files.watch(
        (operation, path) -> {
          if (operation.changesTheDisk()) {
            writers.add(Thread.currentThread());
          }
        });
    Path written = database.resolve("_catalog/history/recent.jsonl");
    try (Client client = new Client(files.wrap(database))) {
      client.run("SELECT 42");
      await(() -> Files.exists(written) && Files.readString(written).contains("SELECT 42"));
      assertThat(writers).isNotEmpty().doesNotContain(Thread.currentThread());
      assertThat(client.run(QUERIES).lines()).containsExactly("SELECT 42");
    }
  }

  @Test
  void itIsBoundedInRowsAndOnDisk() throws Exception {
    String query = "SELECT 1 FROM customer WHERE id = %d --" + "x".repeat(2000);
    for (int round = 0; round < 4; round++) {
      try (Client client = new Client(database)) {
        for (int i = 0; i < 1000; i++) {
          client.run(query.formatted(1000 * round + i));
        }
      }
    }
    try (Client client = new Client(database)) {
      assertThat(client.run(QUERIES).lines()).hasSize(1000).startsWith(query.formatted(3000));
    }
    for (Path file : Shop.files(database.resolve("_catalog/history"))) {
      assertThat(Files.readString(file)).doesNotContain("id = 0 ");
    }
  }

  @Test
  void withoutLiteralsNoneReachesTheDisk() throws Exception {
    try (Client client = new Client(database, Map.of("history_literals", "off"))) {
      client.run(
          "SELECT 'secret', E'se\\'cret secret', x'5ec2e7' /* secret */ FROM sales \"it's\""
              + " WHERE amount IN (7654321, -7654321.5e0) AND sold_on > DATE -- secret\n '1987-06-05'");
      assertThat((Throwable) assertState("22P02", () -> client.run("SELECT CAST('secret' AS INT)")))
          .hasMessageContaining("secret");
      assertState("42703", () -> client.run("SELECT date /* secret */ + 'secret'"));
      assertState("42601", () -> client.run("SELECT 'secret"));
    }
    for (Path file : Shop.files(database)) {
      assertThat(Files.readString(file, ISO_8859_1))
          .doesNotContain("cret", "5ec2e7'", "7654321.", "(7654321", "1987-06");
    }
    try (Client client = new Client(database)) {
      assertThat(
              client
                  .run("SELECT query, sql_state FROM sys.query_history ORDER BY query_id")
                  .lines())
          .containsExactly(
              "SELECT ?, ?, ? FROM sales \"it's\" WHERE amount IN (?, ?) AND sold_on > ?, null",
              "SELECT CAST(? AS INT), 22P02",
              "SELECT date + ?, 42703");
    }
  }
}
