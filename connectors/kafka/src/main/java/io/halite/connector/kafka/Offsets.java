package io.halite.connector.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * A place in one topic.
 *
 * @param topicId which changes if the topic is deleted and created again
 * @param next by partition, the offset to read next and the leader epoch of what came before it
 */
record Offsets(String topicId, Map<Integer, OffsetAndMetadata> next) {
  private static final String TOPIC_ID = "topic_id";
  private static final String EPOCH = "epoch_";

  static Offsets of(Map<String, String> position) {
    Map<Integer, OffsetAndMetadata> next = new HashMap<>();
    position.forEach(
        (key, value) -> {
          if (!key.equals(TOPIC_ID) && !key.startsWith(EPOCH)) {
            Optional<Integer> epoch =
                Optional.ofNullable(position.get(EPOCH + key)).map(Integer::valueOf);
            next.put(Integer.valueOf(key), new OffsetAndMetadata(Long.parseLong(value), epoch, ""));
          }
        });
    return new Offsets(position.getOrDefault(TOPIC_ID, ""), next);
  }

  Map<String, String> toPosition() {
    Map<String, String> position = new HashMap<>(Map.of(TOPIC_ID, topicId));
    next.forEach(
        (partition, place) -> {
          position.put(partition.toString(), Long.toString(place.offset()));
          place.leaderEpoch().ifPresent(epoch -> position.put(EPOCH + partition, epoch.toString()));
        });
    return position;
  }

  /** All of a partition that has been added since is unread. */
  OffsetAndMetadata place(int partition) {
    return next.getOrDefault(partition, new OffsetAndMetadata(0));
  }

  long in(int partition) {
    return place(partition).offset();
  }

  boolean reaches(Offsets target) {
    return topicId.equals(target.topicId)
        && target.next.keySet().stream().allMatch(p -> in(p) >= target.in(p));
  }
}
