package io.halite.build;

import io.halite.segment.DataFile;
import java.util.List;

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

  void finish(List<DataFile> written) {
    finish(DataFile.totalRows(written), DataFile.totalBytes(written));
  }

  void finish(long rows, long bytes) {
    if (total > 0 || rows > 0) {
      progress.finished(name, rows, bytes);
    }
  }

  synchronized void advance(long amount) {
    if (amount > 0) {
      done += amount;
      progress.report(name, done, total);
    }
  }
}
