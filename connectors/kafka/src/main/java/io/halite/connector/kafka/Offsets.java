package io.halite.connector.kafka;

import java.util.HashMap;
import java.util.Map;

/**
 * A place in one topic.
 *
 * @param topicId which changes if the topic is deleted and created again
 * @param next by partition, the offset to read next
 */
record Offsets(String topicId, Map<Integer, Long> next) {
  private static final String TOPIC_ID = "topic_id";

  static Offsets of(Map<String, String> position) {
    Map<Integer, Long> next = new HashMap<>();
    position.forEach(
        (key, value) -> {
          if (!key.equals(TOPIC_ID)) {
            next.put(Integer.valueOf(key), Long.valueOf(value));
          }
        });
    return new Offsets(position.getOrDefault(TOPIC_ID, ""), next);
  }

  Map<String, String> toPosition() {
    Map<String, String> position = new HashMap<>(Map.of(TOPIC_ID, topicId));
    next.forEach((partition, offset) -> position.put(partition.toString(), offset.toString()));
    return position;
  }

  /** All of a partition that has been added since is unread. */
  long in(int partition) {
    return next.getOrDefault(partition, 0L);
  }

  boolean reaches(Offsets target) {
    return topicId.equals(target.topicId)
        && target.next.keySet().stream().allMatch(p -> in(p) >= target.in(p));
  }
}
