package io.halite.storage.file;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** The quickest test that a walk would find what it found before. Every query runs it. */
final class Watch {

  private static final int FILES_PER_TASK = 16;

  /** Fewer are looked at before a helper has woken. */
  private static final int MIN_FILES_PER_THREAD = 100;

  private final boolean settled;
  private final Path[] stamped;
  private final Stamp[] stamps;

  // Whatever alters a file's size or modification time alters this one time too.
  private final Path[] files;
  private final long[] changedNanos;

  /** {@code settled} says that any write since the walk must have altered a stamp. */
  Watch(FileWalk walk, boolean settled) {
    this.settled = settled;
    List<Map.Entry<Path, Stamp>> timed = new ArrayList<>();
    List<Map.Entry<Path, Stamp>> others = new ArrayList<>();
    for (Map.Entry<Path, Stamp> entry : walk.stamps.entrySet()) {
      Path path = entry.getKey();
      boolean timeSuffices =
          walk.anchored.contains(path)
              && Stamp.keepsChangeTimes(path.getFileSystem())
              && entry.getValue().changedNanos() >= entry.getValue().modifiedNanos();
      (timeSuffices ? timed : others).add(entry);
    }
    stamped = others.stream().map(Map.Entry::getKey).toArray(Path[]::new);
    stamps = others.stream().map(Map.Entry::getValue).toArray(Stamp[]::new);
    files = timed.stream().map(Map.Entry::getKey).toArray(Path[]::new);
    changedNanos = timed.stream().mapToLong(entry -> entry.getValue().changedNanos()).toArray();
  }

  boolean seesNoChange(Execution helpers) {
    int count = stamped.length + files.length;
    int threads = Math.min(helpers.threads(), count / MIN_FILES_PER_THREAD);
    if (!settled || threads < 2) {
      return settled && seesNoChange(0, count);
    }
    AtomicIntegerArray same = new AtomicIntegerArray((count + FILES_PER_TASK - 1) / FILES_PER_TASK);
    AtomicInteger untaken = new AtomicInteger(same.length());
    // Helpers work from the end. The caller waits for none, since it may have lost its core.
    for (int i = 1; i < threads; i++) {
      Parallel.offer(helpers, () -> help(untaken, same));
    }
    for (int task = 0; task < same.length(); task++) {
      if (same.get(task) == 0 && !confirm(task, same)) {
        untaken.set(0);
        return false;
      }
    }
    return true;
  }

  private void help(AtomicInteger untaken, AtomicIntegerArray same) {
    int task = untaken.decrementAndGet();
    while (task >= 0 && same.get(task) == 0 && confirm(task, same)) {
      task = untaken.decrementAndGet();
    }
  }

  /** Looks at one task's files, and marks it if none has changed. */
  private boolean confirm(int task, AtomicIntegerArray same) {
    int from = task * FILES_PER_TASK;
    boolean unchanged =
        seesNoChange(from, Math.min(stamped.length + files.length, from + FILES_PER_TASK));
    if (unchanged) {
      same.set(task, 1);
    }
    return unchanged;
  }

  private boolean seesNoChange(int from, int to) {
    try {
      for (int i = from; i < to; i++) {
        int file = i - stamped.length;
        boolean same =
            file < 0
                ? stamps[i].equals(Stamp.of(stamped[i]))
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
