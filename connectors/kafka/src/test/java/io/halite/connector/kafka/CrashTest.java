package io.halite.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Child;
import io.halite.testing.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;

/** Kills the process that ingests, compacts and builds. Properties give the sizes. */
class CrashTest extends WithTopic {
  private static final int EVENTS = Integer.getInteger("crash.events", 30_000);
  private static final int KILLS = Integer.getInteger("crash.kills", 3);
  private static final int TRANSACTIONS_PER_KILL = 10;
  private static final int ONE_MALFORMED_IN = 1000;
  private static final String TOTALS =
      "SELECT shop, COUNT(*), SUM(id), COUNT(DISTINCT id) FROM events GROUP BY shop";

  private final Random random = new Random(5);
  private long nextId;

  @Test
  void everyCommittedEventCountsOnce() throws Exception {
    Path database = folder.resolve("db");
    create("(id BIGINT, shop VARCHAR, sold_on DATE)", "");
    warehouse.run(
        "CREATE MODEL m PARTITION BY sold_on EVERY DAY AS SELECT SUM(id), COUNT(DISTINCT id) FROM events GROUP BY shop");
    connection.close();
    int behind = 0;
    try (Client watcher = new Client(database, Map.of("read_only", "true"));
        Producer<byte[], byte[]> writer =
            broker.newProducer(Map.of("transactional.id", topic, "retry.backoff.ms", 5))) {
      writer.initTransactions();
      for (int kill = 1; kill <= KILLS; kill++) {
        long before = ingested(watcher);
        try (Child child = new Child(database)) {
          child.run("BUILD MODEL m ASYNC");
          int fatal = 2 + random.nextInt(TRANSACTIONS_PER_KILL - 2);
          for (int transaction = 1; transaction <= TRANSACTIONS_PER_KILL; transaction++) {
            long done = (kill - 1L) * TRANSACTIONS_PER_KILL + transaction;
            writeUpTo(writer, EVENTS * done / KILLS / TRANSACTIONS_PER_KILL);
            if (transaction == fatal - 1) {
              Client.await(() -> ingested(watcher) > before);
            } else if (transaction == fatal) {
              // One of the next few changes to a file, of which most belong to a commit.
              child.repeatUntil(random.nextInt(12), "SELECT COUNT(*) FROM events");
              child.close();
            }
          }
        }
        behind += ingested(watcher) < nextId ? 1 : 0;
      }
    }
    assertThat(behind).as("kills that left events unread").isPositive();

    warehouse.reopen();
    Client.await(
        () ->
            refreshed("SELECT SUM(row_count) >= " + EVENTS + " FROM sys.tables").contains("true"));
    warehouse.duckdb(
        "CREATE VIEW events AS SELECT range AS id, 's' || range %% 7 AS shop FROM range(%d) WHERE range %% %d > 0"
            .formatted(EVENTS, ONE_MALFORMED_IN));
    checkTotals();
    warehouse.run("BUILD MODEL m");
    checkTotals();
    assertThat(warehouse.last("answered_by")).isEqualTo("index");
    warehouse.run("SET indexes = off");
    checkTotals();
    int malformed = (EVENTS + ONE_MALFORMED_IN - 1) / ONE_MALFORMED_IN;
    assertThat(lines("SELECT COUNT(*), COUNT(DISTINCT event) FROM events_rejected"))
        .containsExactly(malformed + ", " + malformed);

    create("", "paused 'true'");
    warehouse.reopen();
    warehouse.run("DROP TABLE events CASCADE PURGE");
    try (Stream<Path> left = Files.list(database.resolve("_tables"))) {
      assertThat(left).as("files that killed processes left").isEmpty();
    }
  }

  @Test
  void anotherProcessTakesOverFromTheOneThatIngests() throws Exception {
    create("(id BIGINT)", "");
    connection.close();
    try (Child first = new Child(folder.resolve("db"))) {
      send(0, id(1));
      Client.await(() -> first.run("SELECT COUNT(*) FROM events").equals("1"));
      warehouse.reopen();
      send(1, id(2));
      assertThat(refreshed("SELECT SUM(id) FROM events")).containsExactly("3");
    }
    send(0, id(4));
    awaitLine("SELECT SUM(id) FROM events", "7");
  }

  private void checkTotals() throws Exception {
    assertThat(lines(TOTALS)).containsExactlyInAnyOrderElementsOf(warehouse.duckdb(TOTALS).lines());
  }

  private static long ingested(Client watcher) throws Exception {
    return Long.parseLong(watcher.line("SELECT SUM(row_count) FROM sys.tables"));
  }

  /** A third of the transactions follow an aborted one with the same events. */
  private void writeUpTo(Producer<byte[], byte[]> writer, long end) {
    if (random.nextInt(3) == 0) {
      begin(writer, end);
      writer.flush();
      writer.abortTransaction();
    }
    begin(writer, end);
    writer.commitTransaction();
    nextId = end;
  }

  private void begin(Producer<byte[], byte[]> writer, long end) {
    writer.beginTransaction();
    for (long id = nextId; id < end; id++) {
      String shop = id % ONE_MALFORMED_IN == 0 ? "{" : "\"s" + id % 7 + "\"";
      String json =
          "{\"id\": "
              + id
              + ", \"shop\": "
              + shop
              + ", \"sold_on\": \"2025-01-0"
              + (1 + id % 3)
              + "\"}";
      sendTo(writer, (int) (id % 2), null, json);
    }
  }
}
