package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.storage.Storage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The lookups of one scan, read once by each worker and shared by its tasks. No message tells a
 * worker that a scan is over, so they go once no task has used them for a moment.
 */
final class SharedLookups implements AutoCloseable {
  private static final Executor AFTER_PAUSE =
      CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS);
  private static final Map<UUID, SharedLookups> BY_SCAN = new HashMap<>();

  private final UUID scan;
  private final Execution execution;

  /** It also remembers where a large text file can be cut. */
  private final Storage storage = new Storage(Path.of(""), TaskSite.CACHE_BYTES);

  private @Nullable Flattening held;
  private boolean tooLarge;
  private long opened;
  private long closed;

  private SharedLookups(UUID scan, Execution task) {
    this.scan = scan;
    execution = new Execution(task.workers(), task.threads(), task.batchSize(), task.pool());
  }

  static SharedLookups open(UUID scan, Execution task) {
    synchronized (BY_SCAN) {
      SharedLookups shared = BY_SCAN.computeIfAbsent(scan, key -> new SharedLookups(key, task));
      shared.opened++;
      return shared;
    }
  }

  Storage storage() {
    return storage;
  }

  /** Rows wait in a lookup that is on disk, so each task has its own of those. */
  Flattening flattening(Function<Execution, Flattening> reader, Execution task) {
    synchronized (this) {
      if (held == null && !tooLarge) {
        Flattening read = reader.apply(execution);
        tooLarge = read.spills();
        if (tooLarge) {
          execution.scratch().close();
        } else {
          held = read;
        }
      }
      if (held != null) {
        return held;
      }
    }
    return reader.apply(task);
  }

  @Override
  public void close() {
    synchronized (BY_SCAN) {
      long uses = ++closed;
      AFTER_PAUSE.execute(() -> freeUnlessOpenedSince(uses));
    }
  }

  private void freeUnlessOpenedSince(long uses) {
    synchronized (BY_SCAN) {
      if (opened == uses && BY_SCAN.remove(scan, this)) {
        execution.scratch().close();
        storage.close();
      }
    }
  }
}
