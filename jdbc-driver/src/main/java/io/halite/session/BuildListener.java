package io.halite.session;

/**
 * Hears how BUILD MODEL is going. Attach one with {@code
 * connection.unwrap(HaliteConnection.class).setBuildListener(listener)}.
 */
@FunctionalInterface
public interface BuildListener {
  BuildListener NONE = (model, stage, done, total) -> {};

  /** Called from any of the build's threads. Each stage counts from 0 to its own total. */
  void progress(String model, String stage, long done, long total);
}
