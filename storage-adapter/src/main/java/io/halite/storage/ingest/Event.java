package io.halite.storage.ingest;

import org.jspecify.annotations.Nullable;

/**
 * One record of a stream.
 *
 * @param millis since 1970; negative if it has no time
 * @param value null in a tombstone
 */
public record Event(
    int partition, long offset, long millis, byte @Nullable [] key, byte @Nullable [] value) {}
