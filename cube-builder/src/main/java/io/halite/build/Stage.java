package io.halite.build;

/** Counts one stage's work from many threads, and reports it in order. */
final class Stage {
  private final BuildProgress progress;
  private final String name;
  private final long total;
  private long done;

  Stage(BuildProgress progress, String name, long total) {
    this.progress = progress;
    this.name = name;
    this.total = total;
    if (total > 0) {
      progress.report(name, 0, total);
    }
  }

  synchronized void advance(long amount) {
    if (amount > 0) {
      done += amount;
      progress.report(name, done, total);
    }
  }
}
