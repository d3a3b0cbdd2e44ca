package io.halite.build;

/** Hears how far a build has got. Calls come from any of its threads, one at a time. */
@FunctionalInterface
public interface BuildProgress {
  BuildProgress NONE = (stage, done, total) -> {};

  /** Each stage counts from 0 to its own total. */
  void report(String stage, long done, long total);
}
