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

  /** The position, moved past whatever the source has lost. */
  Map<String, String> recovered(Map<String, String> position);

  /** Starts reading. It fails if the source has lost any event after the position. */
  void seek(Map<String, String> position);

  /** The next events, or none if the time runs out. */
  List<Event> poll(Duration wait);

  /** After the events that have been polled. */
  Map<String, String> position();

  /** Fails unless the source is up and is still the one that was sought, and follows its growth. */
  void check();

  @Override
  void close();
}
