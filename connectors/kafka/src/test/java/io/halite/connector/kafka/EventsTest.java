package io.halite.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Client;
import io.halite.testing.SourcePage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of events, in tables and in models. */
class EventsTest extends WithTopic {
  @Test
  void eventsArriveByThemselvesWithNestedValuesAndTheirRecordsFields() throws Exception {
    create(
        "(id BIGINT, buyer ROW(name VARCHAR, tags VARCHAR ARRAY), extra MAP<VARCHAR, INT>, _key VARCHAR,"
            + " _partition INT, _offset BIGINT, _timestamp TIMESTAMP)",
        "");
    String json =
        "{\"ID\": 7, \"buyer\": {\"name\": \"Zoë\", \"tags\": [\"a\", \"b\"]}, \"extra\": {\"k\": 1}, \"other\": [1]}";
    ProducerRecord<byte[], byte[]> event = Broker.event(topic, 1, "key", json);
    producer.send(new ProducerRecord<>(topic, 1, 1_000L, event.key(), event.value())).get();
    awaitLine(
        "SELECT id, buyer.name, buyer.tags[2], extra['k'], _key, _partition, _offset, CAST(_timestamp AS VARCHAR) FROM events",
        "7, Zoë, b, 1, key, 1, 0, 1970-01-01 00:00:01");
  }

  @Test
  void aMalformedEventIsSetAsideAndSpoilsNoOther() throws Exception {
    create("(id INT, tags INT ARRAY, at DATE)", "paused 'true'");
    send(
        0,
        id(0),
        "{\"tags\": [1], \"id\": ",
        id(2),
        "{\"id\": \"three\"}",
        "{\"id\": 4, \"tags\": [\"x\"]}",
        "{\"id\": 5, \"at\": \"2025-02-30\"}",
        "[6]",
        "",
        null,
        id(9) + id(9),
        "{\"id\": 10, \"id\": 10}",
        "{\"id\": 11.5}",
        "{\"id\": \"\\ud800\"}",
        "{\"tags\": " + "[".repeat(5000),
        id(14));
    producer.send(new ProducerRecord<>(topic, 0, null, new byte[] {0, (byte) 0xFF})).get();
    assertThat(refreshed("SELECT id, tags FROM events ORDER BY id"))
        .containsExactly("0, null", "2, null", "14, null");
    assertThat(lines("SELECT _offset FROM events_rejected ORDER BY 1"))
        .containsExactly("1", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "15");
    assertThat(
            lines(
                "SELECT event, reason FROM events_rejected WHERE _offset IN (3, 8) ORDER BY _offset"))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("{\"id\": \"three\"}").contains("column \"id\""),
            line -> assertThat(line).contains("tombstone"));
    assertThat(lines("SELECT _offset FROM events_rejected WHERE event_bytes = x'00FF'"))
        .containsExactly("15");
  }

  @Test
  void aRowWithNoTimeComesFromTheHistoryAlone(@TempDir Path files) throws Exception {
    Path archive = Files.writeString(files.resolve("archive.csv"), "id,at\n1,2025-01-01\n2,\n");
    create("(id INT, at DATE)", "paused 'true'");
    send(0, id(2));
    assertThat(refreshed("SELECT id FROM events")).containsExactly("2");

    lines(
        "CREATE EXTERNAL TABLE archive (id INT, at DATE) STORED AS CSV LOCATION '" + archive + "'");
    create(
        "(id INT, at DATE)",
        "paused 'true', history 'archive', time_column 'at', live_from '2025-02-01'");
    send(0, id(3), "{\"id\": 4, \"at\": \"2025-02-01\"}");
    assertThat(refreshed("SELECT id FROM events ORDER BY id")).containsExactly("1", "2", "4");
    assertThat(lines("SELECT id FROM events WHERE at IS NULL")).containsExactly("2");
    assertThat(lines("SELECT event FROM events_rejected")).containsExactly(id(3));
  }

  @Test
  void columnsAreInferredFromTheFirstEvents() throws Exception {
    assertState("22P04", () -> create("", ""));
    send(
        0,
        "not JSON",
        "{\"id\": 1,\n \"at\": \"2025-01-01 10:00:00\", \"shop\": {\"city\": \"Lyon\"}}");
    create("", "");
    assertThat(lines("DESCRIBE events"))
        .containsExactly("id, BIGINT", "at, TIMESTAMP", "shop, ROW(city VARCHAR)");
    assertThat(refreshed("SELECT shop.city FROM events")).containsExactly("Lyon");
  }

  @Test
  void aNewDefinitionGoesOnWithTheLog() throws Exception {
    send(0, id(1));
    create("(id INT)", "start 'latest'");
    send(0, "{\"id\": 2, \"note\": \"a\"}");
    warehouse.run("REFRESH TABLE events");
    create("(id INT, note VARCHAR)", "");
    send(1, "{\"id\": 3, \"note\": \"b\"}");
    assertThat(refreshed("SELECT * FROM events ORDER BY id")).containsExactly("2, null", "3, b");
    assertState("2BP01", () -> warehouse.run("DROP TABLE events"));
    warehouse.run("DROP TABLE events PURGE");
    create("(id INT)", "");
    assertThat(refreshed("SELECT COUNT(*) FROM events")).containsExactly("3");
  }

  @Test
  void retentionEmptiesTheLogWithoutReadingAnythingAgain() throws Exception {
    send(0, id(1), "bad");
    create("(id INT)", "paused 'true'");
    assertThat(refreshed("SELECT id FROM events")).containsExactly("1");
    create("(id INT)", "retention '1 second'");
    awaitLine("SELECT SUM(row_count) FROM sys.tables", "0");
    create("(id INT)", "");
    send(0, id(2));
    assertThat(refreshed("SELECT id FROM events")).containsExactly("2");
  }

  @Test
  void aTimerBuildsMicroBatchesAndLateEventsReachTheirOwnSegment() throws Exception {
    create("(sold_on DATE, amount INT)", "");
    Files.writeString(
        folder.resolve("m.json"),
        """
        {"name": "m", "fact": "events", "partition": {"column": "sold_on", "segment": "day"},
         "measures": {"total": "SUM(amount)"}, "indexes": [{"dimensions": ["sold_on"]}],
         "policies": {"refresh_every": "1 second"}}""");
    warehouse.run("CREATE MODEL FROM '${dir}/m.json'");
    String sql = "SELECT SUM(amount) FROM events GROUP BY sold_on ORDER BY sold_on";
    send(0, sale("01", 1), sale("02", 10));
    assertThat(refreshed(sql)).containsExactly("1", "10");
    awaitBuilt(sql);
    send(1, sale("02", 20), sale("01", 2));
    assertThat(refreshed(sql)).containsExactly("3", "30");
    assertThat(warehouse.last("plan_cached")).isEqualTo(true);
    awaitBuilt(sql);
    assertThat(lines(sql)).containsExactly("3", "30");
    assertThat(lines("SELECT runs FROM sys.segments")).containsExactly("2", "2");
  }

  @Test
  void thePageRuns() throws Exception {
    warehouse.table(
        "archive",
        "SELECT TIMESTAMP '2025-05-31 12:00' + to_days(range::INT) AS placed_at, {city: 'Lyon'} AS shop,"
            + " 100::DECIMAL(12, 2) AS total FROM range(2)");
    String order = "{\"placed_at\": \"%s\", \"shop\": {\"city\": \"Lyon\"}, \"total\": %s}";
    send(
        0,
        order.formatted("2025-05-31 13:00:00", 1),
        order.formatted("2025-06-01 00:00:00", 2),
        "oops");
    List<List<String>> results =
        SourcePage.run(
            "kafka.md",
            warehouse,
            Map.of("broker:9092/orders", location(), "'live.json'", "'${dir}/live.json'"));
    assertThat(results).hasSize(4);
    assertThat(results.get(0)).containsExactly("Lyon, 3.00");
    assertThat(results.get(2)).singleElement().asString().endsWith("oops");
    assertThat(results.get(3)).containsExactly("Lyon, 102.00");
    assertThat(warehouse.last("answered_by")).isEqualTo("index");
  }

  private void awaitBuilt(String sql) throws Exception {
    Client.await(() -> !lines(sql).isEmpty() && warehouse.last("answered_by").equals("index"));
  }

  private static String sale(String day, int amount) {
    return "{\"sold_on\": \"2025-01-" + day + "\", \"amount\": " + amount + "}";
  }
}
