package io.halite.connector.kafka;

import io.halite.testing.Client;
import io.halite.testing.WithWarehouse;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A base for tests that each want a new topic of two partitions, beside a new warehouse. */
@Tag("cluster")
abstract class WithTopic extends WithWarehouse {
  final String topic = "events-" + UUID.randomUUID();
  Broker broker;
  Producer<byte[], byte[]> producer;

  @BeforeEach
  void createTopic() throws Exception {
    broker = Broker.shared();
    broker.createTopic(topic, 2, Map.of());
    producer = broker.newProducer(Map.of());
  }

  @AfterEach
  void closeProducer() {
    producer.close();
  }

  String location() {
    return broker.address() + "/" + topic;
  }

  /** Creates or replaces the table {@code events}. The timeout suits a busy machine. */
  void create(String columns, String options) throws SQLException {
    warehouse.run(
        "CREATE OR REPLACE EXTERNAL TABLE events %s STORED AS KAFKA LOCATION '%s' OPTIONS (timeout '1 minute'%s)"
            .formatted(columns, location(), options.isEmpty() ? "" : ", " + options));
  }

  void send(int partition, String... values) {
    for (String value : values) {
      sendTo(producer, partition, null, value);
    }
    producer.flush();
  }

  /** A send that fails shows in the rows that the test expects. */
  @SuppressWarnings("FutureReturnValueIgnored")
  void sendTo(Producer<byte[], byte[]> through, int partition, String key, String value) {
    through.send(Broker.event(topic, partition, key, value));
  }

  List<String> lines(String sql) throws SQLException {
    return warehouse.run(sql).lines();
  }

  /** The rows of a query, once the log has caught up. */
  List<String> refreshed(String sql) throws SQLException {
    warehouse.run("REFRESH TABLE events");
    return lines(sql);
  }

  void awaitLine(String sql, String wanted) throws Exception {
    Client.await(() -> lines(sql).equals(List.of(wanted)));
  }

  static String id(long id) {
    return "{\"id\": " + id + "}";
  }
}
