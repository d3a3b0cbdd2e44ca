package io.halite.storage.ingest;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One thread's connection to a stream. A position is a place between events, in a form that only
 * the stream understands. Each failure names the source.
 */
public interface EventStream extends AutoCloseable {
  /** Before the first event that the source still has. */
  Map<String, String> earliest();

  /** After the last event that can be read now. */
  Map<String, String> latest();

  /** Whether every event before the target is before the position too. */
  boolean reaches(Map<String, String> position, Map<String, String> target);

  /**
   * Starts reading. This or a poll fails with {@link io.halite.segment.KeptRows#LOSS} if the source
   * has lost or damaged an event after the position, or taken back one before it.
   */
  void seek(Map<String, String> position);

  /** Starts reading, and goes on with whatever the source still has. */
  void seekPastLoss(Map<String, String> position);

  /** The next events, or none if the time runs out. */
  List<Event> poll(Duration wait);

  /** After the events that have been polled. */
  Map<String, String> position();

  /** Fails unless the source is up and is still the one that was sought, and follows its growth. */
  void check();

  @Override
  void close();
}
