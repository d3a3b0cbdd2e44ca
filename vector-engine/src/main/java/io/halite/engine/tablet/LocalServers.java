package io.halite.engine.tablet;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.memory.Scratch;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * The database's threads. The statement's own reads no tablet, since it could not walk away from a
 * slow one. A tablet is begun only as another is taken, which bounds the memory of their results.
 */
public enum LocalServers implements Servers {
  INSTANCE;

  @Override
  public int slots(Execution execution) {
    return execution.threads();
  }

  @Override
  public Job open(TabletWork work, Execution execution) {
    return new Threads(work, execution);
  }

  private record Begun(Future<?> task, Scratch scratch) {}

  private static final class Threads implements Job {
    private final TabletWork work;
    private final Execution execution;
    private final Queue<Tablet> waiting = new ArrayDeque<>();

    /** By number, the tablets that are being read or whose batches may still be wanted. */
    private final Map<Integer, Begun> begun = new HashMap<>();

    private final Arrivals<TabletResult> results = new Arrivals<>();
    private int lastTaken = -1;
    private volatile boolean closed;

    Threads(TabletWork work, Execution execution) {
      this.work = work;
      this.execution = execution;
    }

    @Override
    public void dispatch(List<Tablet> tablets) {
      waiting.addAll(tablets);
      for (int i = 0; i < execution.threads(); i++) {
        beginAnother();
      }
    }

    @Override
    public TabletResult next() {
      Begun finished = begun.remove(lastTaken);
      if (finished != null) {
        finished.scratch.close();
      }
      TabletResult result = results.take(execution);
      lastTaken = result.tablet();
      beginAnother();
      return result;
    }

    private void beginAnother() {
      Tablet tablet = waiting.poll();
      if (tablet != null) {
        Execution part = execution.newPart();
        FutureTask<Boolean> task = new FutureTask<>(() -> read(tablet, part), true);
        begun.put(tablet.number(), new Begun(task, part.scratch()));
        if (!Parallel.offer(execution, task)) {
          task.run();
        }
      }
    }

    private void read(Tablet tablet, Execution part) {
      try {
        results.add(work.read(tablet, new HeldBatches(part.scratch()), part, () -> closed));
      } catch (RuntimeException | Error failure) {
        results.fail(new IllegalStateException(failure));
      }
    }

    /** The interrupt frees a thread that waits for a slow disk. Its files are its own. */
    @Override
    public void close() {
      closed = true;
      for (Begun tablet : begun.values()) {
        tablet.task.cancel(true);
        tablet.scratch.close();
      }
    }
  }
}
