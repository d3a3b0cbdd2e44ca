package io.halite.connector.kafka;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.testing.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;

/**
 * What the benchmark {@code kafka} runs, in a JVM that has Kafka's jars. Given a rate and a number
 * of seconds, it prints events a second from a backlog, events a second while following the topic,
 * and the median and the longest wait in milliseconds for an event to show.
 */
public final class IngestionTimes {
  private static final int PARTITIONS = 4;
  private static final int EVENTS_PER_LOOK = 500;
  private static final long LOOK_MILLIS = 50;
  private static final String TOPIC = "clicks";

  private final Producer<byte[], byte[]> producer;
  private final Client client;

  private IngestionTimes(Producer<byte[], byte[]> producer, Client client) {
    this.producer = producer;
    this.client = client;
  }

  public static void main(String[] arguments) throws Exception {
    long rate = Long.parseLong(arguments[0]);
    long events = rate * Long.parseLong(arguments[1]);
    Path folder = Files.createTempDirectory("halite-ingestion");
    try (Broker broker = new Broker("-Xmx512m");
        Producer<byte[], byte[]> producer =
            broker.newProducer(Map.of("batch.size", 1 << 18, "linger.ms", 20));
        Client client = new Client(folder)) {
      broker.createTopic(TOPIC, PARTITIONS, Map.of());
      IngestionTimes times = new IngestionTimes(producer, client);
      times.send(0, events, System.nanoTime(), 0);
      double backlog = times.catchUp(broker.address(), events);
      System.out.println(backlog + " " + times.follow(events, 2 * events, 1e9 / rate));
      times.check(2 * events);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private double catchUp(String address, long events) throws Exception {
    // Opening a session loads the parser, which is no part of ingestion.
    client.run("SELECT 1");
    long start = System.nanoTime();
    client.run(
        "CREATE EXTERNAL TABLE clicks (id BIGINT, at TIMESTAMP, page VARCHAR, amount DECIMAL(9, 2),"
            + " visitor ROW(id BIGINT, country VARCHAR), _partition INT) STORED AS KAFKA LOCATION '"
            + address
            + "/"
            + TOPIC
            + "'");
    client.run("REFRESH TABLE clicks");
    return events * 1e9 / (System.nanoTime() - start);
  }

  /** Each wait runs from when the oldest event that a query lacks was due, until the query ends. */
  private String follow(long from, long to, double nanosPerEvent) throws Exception {
    long shown = firstMissing(from);
    long start = System.nanoTime();
    CompletableFuture<Void> sending =
        CompletableFuture.runAsync(() -> send(from, to, start, nanosPerEvent));
    List<Double> waits = new ArrayList<>();
    while (shown < to && !sending.isCompletedExceptionally()) {
      Thread.sleep(LOOK_MILLIS);
      long missing = firstMissing(shown);
      if (missing > shown) {
        waits.add((System.nanoTime() - start - (shown - from) * nanosPerEvent) / 1e6);
        shown = missing;
      }
    }
    double rate = (to - from) * 1e9 / (System.nanoTime() - start);
    sending.join();
    waits.sort(null);
    return rate + " " + waits.get(waits.size() / 2) + " " + waits.get(waits.size() - 1);
  }

  private long firstMissing(long known) throws Exception {
    return Long.parseLong(
        client.line(
            "SELECT MIN(last) + %d FROM (SELECT MAX(id) AS last FROM clicks WHERE id >= %d GROUP BY _partition)"
                .formatted(PARTITIONS, known - PARTITIONS)));
  }

  private void check(long events) throws Exception {
    String totals = client.line("SELECT COUNT(*), SUM(id) FROM clicks");
    if (!totals.equals(events + ", " + events * (events - 1) / 2)) {
      throw new AssertionError("The totals of " + events + " events are " + totals);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The totals are checked.
  private void send(long from, long to, long start, double nanosPerEvent) {
    for (long id = from; id < to; id++) {
      if (id % EVENTS_PER_LOOK == 0) {
        LockSupport.parkNanos(start + (long) ((id - from) * nanosPerEvent) - System.nanoTime());
      }
      long time = id / 200;
      String json =
          "{\"id\":"
              + id
              + ",\"at\":\"2025-01-01 10:00:"
              + (10 + time / 1000 % 50)
              + "."
              + (1000 + time % 1000)
              + "\",\"page\":\"/products/"
              + id * 31 % 997
              + "\",\"amount\":"
              + id % 500
              + "."
              + (10 + id % 90)
              + ",\"visitor\":{\"id\":"
              + id * 7919 % 1_000_003
              + ",\"country\":\"c"
              + id % 40
              + "\"}}";
      producer.send(Broker.event(TOPIC, (int) (id % PARTITIONS), null, json));
    }
    producer.flush();
  }
}
