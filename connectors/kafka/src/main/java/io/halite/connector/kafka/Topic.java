package io.halite.connector.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.KeptRows;
import io.halite.storage.ingest.Event;
import io.halite.storage.ingest.EventStream;
import io.halite.storage.ingest.StreamOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/**
 * A connection to one topic. Gaps in its offsets mean nothing; its ends and epochs tell of loss.
 */
final class Topic implements EventStream {
  private static final long CANCEL_MILLIS = 50;
  private static final String REMEDY = ". REFRESH TABLE with FORCE keeps the log and goes on from ";

  private final Clients clients;
  private final Admin admin;
  private final Execution execution;
  private final Map<Integer, OffsetAndMetadata> next = new HashMap<>();
  private String topicId = "";
  private boolean passesCorruption;
  private @Nullable Consumer<byte[], byte[]> consumer;

  private Topic(Clients clients, Execution execution) {
    this.clients = clients;
    this.execution = execution;
    admin = clients.newAdmin();
  }

  static EventStream open(String location, StreamOptions options, Execution execution) {
    return new Topic(new Clients(location, options), execution);
  }

  @Override
  public Map<String, String> earliest() {
    return start(describe()).toPosition();
  }

  /** An open transaction holds back all that follows it. */
  @Override
  public Map<String, String> latest() {
    return offsets(describe(), OffsetSpec.latest(), IsolationLevel.READ_COMMITTED).toPosition();
  }

  @Override
  public boolean reaches(Map<String, String> position, Map<String, String> target) {
    return Offsets.of(position).reaches(Offsets.of(target));
  }

  @Override
  public void seek(Map<String, String> position) {
    Offsets from = Offsets.of(position);
    TopicDescription topic = describe();
    checkNothingLost(from, topic);
    connect(topic, from);
  }

  @Override
  public void seekPastLoss(Map<String, String> position) {
    passesCorruption = true;
    Offsets before = Offsets.of(position);
    TopicDescription topic = describe();
    Offsets start = start(topic);
    if (!before.topicId().equals(start.topicId())) {
      connect(topic, start);
      return;
    }
    Map<Integer, OffsetAndMetadata> diverging = divergences(before, topic);
    Offsets end = end(topic);
    Map<Integer, OffsetAndMetadata> within = new HashMap<>();
    for (int p : start.next().keySet()) {
      OffsetAndMetadata place = diverging.getOrDefault(p, before.place(p));
      if (place.offset() < start.in(p)) {
        place = start.place(p);
      } else if (place.offset() > end.in(p)) {
        place = end.place(p);
      }
      within.put(p, place);
    }
    connect(topic, new Offsets(start.topicId(), within));
  }

  @Override
  public List<Event> poll(Duration wait) {
    ConsumerRecords<byte[], byte[]> records;
    try {
      records = requireNonNull(consumer).poll(wait);
    } catch (OffsetOutOfRangeException e) {
      checkNothingLost(new Offsets(topicId, next), describe());
      throw clients.failure(e);
    } catch (KafkaException e) {
      if (Probe.meansCorrupt(e)) {
        return passCorruption();
      }
      throw clients.failure(e);
    }
    List<Event> events = new ArrayList<>(records.count());
    for (ConsumerRecord<byte[], byte[]> record : records) {
      events.add(
          new Event(
              record.partition(),
              record.offset(),
              record.timestamp(),
              record.key(),
              record.value(),
              /* damage= */ null));
    }
    // These go past markers, aborted events and compacted ones, where no record would. An empty
    // fetch gives the same offset again, without its epoch.
    records
        .nextOffsets()
        .forEach(
            (partition, to) ->
                next.merge(
                    partition.partition(),
                    to,
                    (old, now) -> now.offset() > old.offset() ? now : old));
    return events;
  }

  @Override
  public Map<String, String> position() {
    return new Offsets(topicId, next).toPosition();
  }

  @Override
  public void check() {
    TopicDescription topic = describe();
    checkSame(topicId, topic);
    for (TopicPartitionInfo partition : topic.partitions()) {
      // The consumer would wait for one in silence.
      if (partition.leader() == null || partition.leader().isEmpty()) {
        throw clients.unavailable("partition " + partition.partition() + " has no leader");
      }
    }
    if (topic.partitions().size() > next.size()) {
      follow(topic, new Offsets(topicId, Map.of()));
    }
  }

  @Override
  public void close() {
    try {
      disconnect();
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private void connect(TopicDescription topic, Offsets from) {
    disconnect();
    topicId = from.topicId();
    next.clear();
    consumer = clients.newConsumer(Map.of());
    follow(topic, from);
  }

  private void disconnect() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      consumer = null;
    }
  }

  /** Reads each partition's next batch again, since one may only have been damaged on its way. */
  private List<Event> passCorruption() {
    TopicDescription topic = describe();
    checkSame(topicId, topic);
    Offsets end = offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    Offsets from = new Offsets(topicId, new HashMap<>(next));
    List<Event> passed = new ArrayList<>();
    try (Probe probe = new Probe(clients, execution)) {
      for (TopicPartition partition : partitions(topic)) {
        int p = partition.partition();
        Probe.Run run = probe.corruptRun(partition, from.in(p), end.in(p));
        if (run == null) {
          continue;
        }
        String damage =
            "a corrupt record batch at offsets %s to %s of partition %s"
                .formatted(run.first(), run.end() - 1, p);
        if (!passesCorruption) {
          throw lost("has " + damage + REMEDY + "the next");
        }
        passed.add(Event.damaged(p, run.first(), damage));
        from.next().put(p, new OffsetAndMetadata(run.end()));
      }
    }
    // The consumer that failed would go on failing.
    connect(topic, from);
    return passed;
  }

  /** Starts on the partitions that it is not reading yet. */
  private void follow(TopicDescription topic, Offsets from) {
    List<TopicPartition> partitions = partitions(topic);
    requireNonNull(consumer).assign(partitions);
    for (TopicPartition partition : partitions) {
      OffsetAndMetadata place = from.place(partition.partition());
      if (next.putIfAbsent(partition.partition(), place) == null) {
        // With its epoch, which the client checks whenever the partition's leader changes.
        consumer.seek(partition, place);
      }
    }
  }

  private void checkSame(String id, TopicDescription topic) {
    if (!topic.topicId().toString().equals(id)) {
      throw lost(
          "is not the one that the log was read from, as happens when a topic is deleted and created"
              + " again"
              + REMEDY
              + "this topic's start");
    }
  }

  private void checkNothingLost(Offsets from, TopicDescription topic) {
    checkSame(from.topicId(), topic);
    Offsets start = start(topic);
    Offsets end = end(topic);
    Map<Integer, OffsetAndMetadata> diverging = divergences(from, topic);
    for (int p = 0; p < topic.partitions().size(); p++) {
      if (from.in(p) < start.in(p)) {
        throw lost(
            "has lost offsets %s to %s of partition %s, which expired unread%sthe next"
                .formatted(from.in(p), start.in(p) - 1, p, REMEDY));
      }
      if (from.in(p) > end.in(p) || diverging.containsKey(p)) {
        long cut = Math.min(end.in(p), diverging.getOrDefault(p, from.place(p)).offset());
        throw lost(
            "has been cut back to offset %s in partition %s, which was read up to %s%sthere"
                .formatted(cut, p, from.in(p), REMEDY));
      }
    }
  }

  /** Where partitions were cut back, even if they have grown again since. */
  private Map<Integer, OffsetAndMetadata> divergences(Offsets from, TopicDescription topic) {
    try (Probe probe = new Probe(clients, execution)) {
      return probe.divergences(partitions(topic), from);
    }
  }

  private HaliteException lost(String what) {
    return KeptRows.LOSS.error("the Kafka topic " + clients.location() + " " + what);
  }

  private TopicDescription describe() {
    Map<String, TopicDescription> topics =
        await(admin.describeTopics(List.of(clients.topic())).allTopicNames());
    return requireNonNull(topics.get(clients.topic()));
  }

  private Offsets start(TopicDescription topic) {
    return offsets(topic, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  private Offsets end(TopicDescription topic) {
    return offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  private Offsets offsets(TopicDescription topic, OffsetSpec which, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    partitions(topic).forEach(partition -> asked.put(partition, which));
    Map<Integer, OffsetAndMetadata> offsets = new HashMap<>();
    await(admin.listOffsets(asked, new ListOffsetsOptions(isolation)).all())
        .forEach(
            (partition, found) ->
                offsets.put(
                    partition.partition(),
                    new OffsetAndMetadata(found.offset(), found.leaderEpoch(), "")));
    return new Offsets(topic.topicId().toString(), offsets);
  }

  private static List<TopicPartition> partitions(TopicDescription topic) {
    return topic.partitions().stream()
        .map(partition -> new TopicPartition(topic.name(), partition.partition()))
        .toList();
  }

  /** The client ends each call within the table's timeout. */
  private <T> T await(Future<T> answer) {
    while (true) {
      try {
        return answer.get(CANCEL_MILLIS, MILLISECONDS);
      } catch (TimeoutException notYet) {
        execution.checkCancelled();
      } catch (ExecutionException e) {
        throw clients.failure(requireNonNull(e.getCause()));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw ErrorCode.CANCELLED.error("interrupted while waiting for " + clients.location());
      }
    }
  }
}
