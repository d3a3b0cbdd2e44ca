package io.halite.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Child;
import io.halite.testing.Client;
import io.halite.testing.Loopback;
import java.io.RandomAccessFile;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What a topic and its broker can do under a table. */
class TopicTest extends WithTopic {
  private static final String IDS = "SELECT id FROM events ORDER BY id";
  private static final String ERROR = "SELECT error FROM sys.tables WHERE error IS NOT NULL";

  @Test
  void onlyCommittedTransactionsCountAndTheirGapsAreNoLoss() throws Exception {
    create("(id INT)", "paused 'true'");
    try (Producer<byte[], byte[]> writer = broker.newProducer(Map.of("transactional.id", topic))) {
      writer.initTransactions();
      writer.beginTransaction();
      sendTo(writer, 0, null, id(1));
      writer.flush();
      assertThat(refreshed(IDS)).isEmpty();
      writer.commitTransaction();
      writer.beginTransaction();
      sendTo(writer, 0, null, id(2));
      writer.flush();
      writer.abortTransaction();
    }
    // Two events and two markers, the last of which is written after the abort has returned.
    Client.await(() -> refreshed("SELECT position FROM sys.tables").toString().contains("0=4,"));
    deleteBefore(4);
    send(0, id(3));
    assertThat(refreshed(IDS)).containsExactly("1", "3");
  }

  @Test
  void compactionLeavesGapsThatAreNoLoss() throws Exception {
    recreate(
        Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    create("(id INT)", "paused 'true'");
    String probe =
        "CREATE EXTERNAL TABLE probe (id INT) STORED AS KAFKA LOCATION '%s' OPTIONS (paused 'true')";
    for (int i = 0; i < 5; i++) {
      producer.send(Broker.event(topic, 0, i < 4 ? "same" : "last", id(i))).get();
      Thread.sleep(5);
    }
    Client.await(
        () -> {
          warehouse.run("DROP TABLE IF EXISTS probe PURGE");
          warehouse.run(probe.formatted(location()));
          warehouse.run("REFRESH TABLE probe");
          return lines("SELECT id FROM probe").size() == 2;
        });
    assertThat(refreshed(IDS)).containsExactly("3", "4");
  }

  @Test
  void offsetsThatExpiredUnreadAreAnErrorUntilForced() throws Exception {
    create("(id INT)", "paused 'true'");
    send(0, id(0));
    warehouse.run("REFRESH TABLE events");
    send(0, id(1), id(2), id(3));
    deleteBefore(3);
    assertThat(lines(IDS)).containsExactly("0");
    checkStopped("offsets 1 to 2 of partition 0");
    create("(id INT)", "");
    checkStopped("offsets 1 to 2 of partition 0");
    warehouse.run("REFRESH TABLE events FORCE");
    assertThat(lines(IDS)).containsExactly("0", "3");
    assertThat(lines(ERROR)).isEmpty();
    send(0, id(4));
    awaitLine("SELECT COUNT(*) FROM events", "3");
  }

  @Test
  void aTopicThatIsRecreatedUnderARunningTableIsAnErrorUntilForced() throws Exception {
    create("(id INT)", "");
    send(0, id(0));
    awaitLine(IDS, "0");
    recreate(Map.of());
    send(0, id(1), id(2));
    Client.await(() -> lines(ERROR).toString().contains("deleted and created again"));
    checkStopped("deleted and created again");
    warehouse.run("REFRESH TABLE events FORCE");
    assertThat(lines(IDS)).containsExactly("0", "1", "2");
  }

  @Test
  void forceOpensTheLogOfALostTopicThatIsGoneForGood() throws Exception {
    create("(id INT)", "paused 'true'");
    send(0, id(0));
    warehouse.run("REFRESH TABLE events");
    recreate(Map.of());
    checkStopped("deleted and created again");
    delete();
    assertState("42704", () -> warehouse.run("REFRESH TABLE events"));
    assertState("55000", () -> lines(IDS));
    assertState("42704", () -> warehouse.run("REFRESH TABLE events FORCE"));
    assertThat(lines(IDS)).containsExactly("0");
  }

  @Test
  void aPartitionThatIsCutBackAndGrowsAgainIsAnErrorUntilForced() throws Exception {
    create("(id INT)", "paused 'true'");
    send(0, id(0));
    long surviving = Files.size(broker.segment(topic, 0));
    send(0, id(1), id(2));
    send(1, id(10));
    warehouse.run("REFRESH TABLE events");
    producer.close();
    // As a replica that had fallen behind would, it leads under a new epoch with a shorter log.
    broker.stop();
    try (RandomAccessFile file = new RandomAccessFile(broker.segment(topic, 0).toFile(), "rw")) {
      file.setLength(surviving);
    } finally {
      broker.start();
    }
    producer = broker.newProducer(Map.of());
    send(0, id(3), id(4), id(5));
    send(1, id(11));
    checkStopped("cut back to offset 1 in partition 0");
    warehouse.run("REFRESH TABLE events FORCE");
    assertThat(refreshed(IDS)).containsExactly("0", "1", "2", "3", "4", "5", "10", "11");
  }

  @Test
  void aCorruptBatchIsAnErrorAndForcePassesOverNothingElse() throws Exception {
    Path segment = broker.segment(topic, 0);
    try (Producer<byte[], byte[]> batching = broker.newProducer(Map.of("linger.ms", 60_000))) {
      for (int first = 0; first < 15; first += 3) {
        for (int i = first; i < first + 3; i++) {
          sendTo(batching, 0, null, id(i));
        }
        batching.flush();
        if (first == 3 || first == 12) {
          try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            file.seek(file.length() - 3);
            file.write('7');
          }
        }
      }
    }
    send(1, id(20));
    create("(id INT)", "");
    checkStopped("corrupt record batch at offsets 3 to 5 of partition 0");
    warehouse.run("REFRESH TABLE events FORCE");
    send(0, id(15));
    assertThat(refreshed(IDS))
        .containsExactly("0", "1", "2", "6", "7", "8", "9", "10", "11", "15", "20");
    assertThat(lines("SELECT _offset, reason FROM events_rejected ORDER BY 1"))
        .containsExactly(
            "3, a corrupt record batch at offsets 3 to 5 of partition 0",
            "12, a corrupt record batch at offsets 12 to 14 of partition 0");
  }

  @Test
  void anEmptyLogKeepsItsOffsetsAtAnotherAddressOfItsTopic() throws Exception {
    String options = "start 'latest', paused 'true'";
    create("(id INT)", options);
    send(0, id(0));
    warehouse.run(
        "CREATE OR REPLACE EXTERNAL TABLE events STORED AS KAFKA LOCATION '%s,%s' OPTIONS (timeout '1 minute', %s)"
            .formatted(broker.address(), location(), options));
    assertThat(refreshed(IDS)).containsExactly("0");
  }

  @Test
  void anAddedPartitionIsReadFromItsStart() throws Exception {
    create("(id INT)", "start 'latest'");
    send(0, id(0));
    awaitLine(IDS, "0");
    broker.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(3))).all().get();
    broker.awaitPartition(topic, 2);
    send(2, id(1));
    send(0, id(2));
    assertThat(refreshed(IDS)).containsExactly("0", "1", "2");
  }

  @Test
  void aBrokerThatIsDownIsNamedAndIngestionResumesWithIt() throws Exception {
    send(0, id(0));
    create("(id INT)", "");
    awaitLine(IDS, "0");
    producer.close();
    broker.stop();
    try {
      warehouse.run(
          "CREATE OR REPLACE EXTERNAL TABLE events STORED AS KAFKA LOCATION '%s' OPTIONS (timeout '1 second')"
              .formatted(location()));
      assertThat(assertState("HV00N", () -> warehouse.run("REFRESH TABLE events")).getMessage())
          .contains(location());
      Client.await(() -> lines(ERROR).toString().contains(location()));
      assertThat(lines(IDS)).containsExactly("0");
      create("", "");
    } finally {
      broker.start();
    }
    producer = broker.newProducer(Map.of());
    send(0, id(1));
    awaitLine("SELECT SUM(id), COUNT(*) FROM events", "1, 2");
    awaitLine("SELECT COUNT(error) FROM sys.tables", "0");
  }

  @Test
  void aBadDefinitionIsRefused() throws Exception {
    String sql =
        "CREATE EXTERNAL TABLE t (id INT) STORED AS KAFKA LOCATION '%s' OPTIONS (timeout '%s')";
    assertState("42704", () -> warehouse.run(sql.formatted(location() + "x", "1 minute")));
    assertThat(
            assertState(
                    "22023",
                    () -> warehouse.run(sql.formatted("me:hunter2@" + location(), "1 minute")))
                .getMessage())
        .doesNotContain("hunter2");
    assertState("22023", () -> warehouse.run(sql.formatted(location(), "soon")));
    assertState("22023", () -> create("(id INT)", "retension '1 day'"));
    assertState("42804", () -> create("(_offset VARCHAR)", ""));
    assertState("22023", () -> create("(id INT)", "history 'archive'"));
    try (ServerSocket silent = Loopback.silentServer()) {
      String address = Loopback.HOST + ":" + silent.getLocalPort() + "/t";
      assertThat(
              assertState("HV00N", () -> warehouse.run(sql.formatted(address, "1 second")))
                  .getMessage())
          .contains(address);
    }
    warehouse.run("CREATE USER ann");
    warehouse.actAs("ann", Map.of());
    assertState("42501", () -> create("(id INT)", ""));
  }

  @Test
  void aLoginComesFromTheEnvironmentAndNoErrorShowsIt() throws Exception {
    send(0, id(1));
    String login =
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"reader\" ";
    Map<String, String> logins =
        Map.of(
            "GOOD", login + "password=\"" + Broker.PASSWORD + "\";",
            "WRONG", login + "password=\"hunter2\";",
            "GARBLED", login + "password=x hunter2;");
    ProcessBuilder java = Child.java(Statements.class);
    logins.forEach(
        (prefix, text) -> {
          java.environment().put(prefix + "_SECURITY_PROTOCOL", "SASL_PLAINTEXT");
          java.environment().put(prefix + "_SASL_MECHANISM", "PLAIN");
          java.environment().put(prefix + "_SASL_JAAS_CONFIG", text);
        });
    java.command().add(folder.resolve("other").toString());
    for (String prefix : List.of("WRONG", "GARBLED", "ABSENT", "GOOD")) {
      java.command()
          .add(
              "CREATE EXTERNAL TABLE t (id INT) STORED AS KAFKA LOCATION '%s/%s' OPTIONS (config_env '%s', timeout '1 minute')"
                  .formatted(broker.loginAddress(), topic, prefix));
    }
    java.command().addAll(List.of("REFRESH TABLE t", "SELECT id FROM t", "SHOW CREATE TABLE t"));
    String output = new String(java.start().getInputStream().readAllBytes(), UTF_8);
    assertThat(output)
        .containsSubsequence("Authentication failed", "GARBLED_*", "starts with ABSENT_", "[1]")
        .doesNotContain("hunter2", Broker.PASSWORD);
  }

  /** Runs its arguments on a folder, and prints their rows or failures. */
  static final class Statements {
    private Statements() {}

    public static void main(String[] arguments) throws SQLException {
      try (Client client = new Client(Path.of(arguments[0]))) {
        for (String sql : List.of(arguments).subList(1, arguments.length)) {
          try {
            System.out.println(client.run(sql).lines());
          } catch (SQLException failure) {
            failure.printStackTrace(System.out);
          }
        }
      }
    }
  }

  private void checkStopped(String reason) throws Exception {
    assertThat(assertState("55000", () -> warehouse.run("REFRESH TABLE events")).getMessage())
        .contains(location(), reason);
    assertThat(lines(ERROR).toString()).contains(reason);
    assertThat(assertState("55000", () -> lines(IDS)).getMessage()).contains(reason, "FORCE");
  }

  private void deleteBefore(long offset) throws Exception {
    broker
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
        .all()
        .get();
  }

  private void delete() throws Exception {
    producer.close();
    broker.admin().deleteTopics(List.of(topic)).all().get();
    Client.await(() -> !broker.admin().listTopics().names().get().contains(topic));
  }

  private void recreate(Map<String, String> settings) throws Exception {
    delete();
    broker.createTopic(topic, 2, settings);
    producer = broker.newProducer(Map.of());
  }
}
