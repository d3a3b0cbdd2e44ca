package io.halite.storage.file;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** The quickest test that a walk would find what it found before. Every query runs it. */
final class Watch {

  private static final int FILES_PER_TASK = 64;

  /** With fewer, a helper saves less than it costs whenever another program takes its core. */
  private static final int MIN_FILES_PER_THREAD = 512;

  private final boolean settled;
  private final List<Map.Entry<Path, Stamp>> stamped = new ArrayList<>();

  // Whatever alters a file's size or modification time alters this one time too.
  private final Path[] files;
  private final long[] changedNanos;

  /** {@code settled} says that any write since the walk must have altered a stamp. */
  Watch(FileWalk walk, boolean settled) {
    this.settled = settled;
    List<Map.Entry<Path, Stamp>> timed = new ArrayList<>();
    for (Map.Entry<Path, Stamp> entry : walk.stamps.entrySet()) {
      Path path = entry.getKey();
      boolean timeSuffices =
          walk.anchored.contains(path)
              && Stamp.keepsChangeTimes(path.getFileSystem())
              && entry.getValue().changedNanos() >= entry.getValue().modifiedNanos();
      (timeSuffices ? timed : stamped).add(entry);
    }
    files = timed.stream().map(Map.Entry::getKey).toArray(Path[]::new);
    changedNanos = timed.stream().mapToLong(entry -> entry.getValue().changedNanos()).toArray();
  }

  boolean seesNoChange(Execution helpers) {
    int count = stamped.size() + files.length;
    int threads = Math.min(helpers.threads(), count / MIN_FILES_PER_THREAD);
    if (!settled || threads < 2) {
      return settled && seesNoChange(0, count);
    }
    AtomicBoolean same = new AtomicBoolean(true);
    Parallel.work(
        helpers,
        threads,
        (count + FILES_PER_TASK - 1) / FILES_PER_TASK,
        tasks -> {
          for (int task = tasks.nextTask(); task >= 0 && same.get(); task = tasks.nextTask()) {
            int from = task * FILES_PER_TASK;
            if (!seesNoChange(from, Math.min(count, from + FILES_PER_TASK))) {
              same.set(false);
            }
          }
        });
    return same.get();
  }

  private boolean seesNoChange(int from, int to) {
    try {
      for (int i = from; i < to; i++) {
        int file = i - stamped.size();
        boolean same =
            file < 0
                ? stamped.get(i).getValue().equals(Stamp.of(stamped.get(i).getKey()))
                : changedNanos[file] == Stamp.changedNanos(files[file]);
        if (!same) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      return false; // The walk that follows reports it, if it still matters.
    }
  }
}
