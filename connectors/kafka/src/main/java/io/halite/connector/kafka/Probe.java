package io.halite.connector.kafka;

import com.google.common.base.Throwables;
import io.halite.engine.exec.Execution;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A consumer that finds where partitions have been rewritten or are corrupt. */
final class Probe implements AutoCloseable {
  private static final Duration STEP = Duration.ofMillis(50);

  /** The client has no class for a wrong checksum, or for damage that a broker reports. */
  private static final Pattern CORRUPT =
      Pattern.compile("at offset \\d+ is invalid|Encountered corrupt message|no complete records");

  /** Offsets from the first up to but not including the end. */
  record Run(long first, long end) {}

  private final Clients clients;
  private final Execution execution;
  private final Consumer<byte[], byte[]> consumer;

  Probe(Clients clients, Execution execution) {
    this.clients = clients;
    this.execution = execution;
    // A broker sends the first batch whatever its size, and then no other.
    consumer =
        clients.newConsumer(
            Map.of(
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1,
                ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 0,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0));
  }

  /** Not any failure to read a batch: a codec that will not load would pass for a corrupt topic. */
  static boolean meansCorrupt(KafkaException failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof CorruptRecordException
                    || CORRUPT.matcher(String.valueOf(cause.getMessage())).find());
  }

  /** Has the client check offsets against their leaders' epochs, and gives where they diverge. */
  Map<Integer, OffsetAndMetadata> divergences(List<TopicPartition> partitions, Offsets from) {
    Map<Integer, OffsetAndMetadata> found = new HashMap<>();
    try {
      consumer.assign(partitions);
      // Until it knows the leaders, the client takes any position as valid.
      consumer.beginningOffsets(partitions);
      partitions.forEach(each -> consumer.seek(each, from.place(each.partition())));
      for (TopicPartition partition : partitions) {
        await(() -> validPosition(partition, found));
      }
    } catch (KafkaException e) {
      throw clients.failure(e);
    }
    return found;
  }

  /** The corrupt offsets, if any, that come before the partition's next event. */
  @Nullable Run corruptRun(TopicPartition partition, long from, long end) {
    consumer.assign(List.of(partition));
    long first = from;
    long at = from;
    while (at < end) {
      ConsumerRecords<byte[], byte[]> batch = fetch(partition, at);
      if (batch == null) {
        // A corrupt batch's own length cannot be trusted, and a longer step could pass an event.
        at++;
      } else if (at > first || batch.count() > 0) {
        break;
      } else {
        at = batch.nextOffsets().getOrDefault(partition, new OffsetAndMetadata(end)).offset();
        first = at;
      }
    }
    return at > first ? new Run(first, at) : null;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private @Nullable Long validPosition(
      TopicPartition partition, Map<Integer, OffsetAndMetadata> found) {
    try {
      return consumer.position(partition, STEP);
    } catch (LogTruncationException cut) {
      cut.offsetOutOfRangePartitions()
          .forEach(
              (each, offset) -> {
                // A leader that knows nothing of the epoch cannot say where.
                found.put(
                    each.partition(),
                    cut.divergentOffsets().getOrDefault(each, new OffsetAndMetadata(offset)));
                consumer.seek(each, offset);
              });
      return null;
    } catch (TimeoutException notYet) {
      return null;
    }
  }

  /** The batch at an offset, which is empty if it is a marker or aborted; null if it is corrupt. */
  private @Nullable ConsumerRecords<byte[], byte[]> fetch(TopicPartition partition, long offset) {
    consumer.seek(partition, offset);
    try {
      return await(
          () -> {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(STEP);
            OffsetAndMetadata next = records.nextOffsets().get(partition);
            return next != null && next.offset() > offset ? records : null;
          });
    } catch (KafkaException e) {
      if (meansCorrupt(e)) {
        return null;
      }
      throw clients.failure(e);
    }
  }

  private <T> T await(Supplier<@Nullable T> step) {
    long start = System.nanoTime();
    do {
      execution.checkCancelled();
      T answer = step.get();
      if (answer != null) {
        return answer;
      }
    } while (System.nanoTime() - start < clients.timeout().toNanos());
    throw clients.failure(new TimeoutException());
  }
}
