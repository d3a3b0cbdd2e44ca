package io.halite.storage.ingest;

import org.jspecify.annotations.Nullable;

/**
 * One record of a stream.
 *
 * @param millis since 1970; negative if it has no time
 * @param value null in a tombstone
 * @param damage null unless it stands for records that cannot be read, and then says which
 */
public record Event(
    int partition,
    long offset,
    long millis,
    byte @Nullable [] key,
    byte @Nullable [] value,
    @Nullable String damage) {
  public static Event damaged(int partition, long offset, String damage) {
    return new Event(partition, offset, -1, null, null, damage);
  }
}
