package io.halite.engine.tablet;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.exec.TabletWork;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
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

  private static final class Threads implements Job {
    private final TabletWork work;
    private final Execution execution;
    private final Queue<Tablet> waiting = new ArrayDeque<>();
    private final List<Future<?>> begun = new ArrayList<>();
    private final Arrivals<TabletResult> results = new Arrivals<>();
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
      TabletResult result = results.take(execution);
      beginAnother();
      return result;
    }

    private void beginAnother() {
      Tablet tablet = waiting.poll();
      if (tablet != null) {
        FutureTask<Boolean> task = new FutureTask<>(() -> read(tablet), true);
        begun.removeIf(Future::isDone);
        begun.add(task);
        if (!Parallel.offer(execution, task)) {
          task.run();
        }
      }
    }

    private void read(Tablet tablet) {
      try {
        results.add(work.read(tablet, execution.newPart(), () -> closed));
      } catch (RuntimeException | Error failure) {
        results.fail(new IllegalStateException(failure));
      }
    }

    /** The interrupt frees a thread that waits for a slow disk. Its files are its own. */
    @Override
    public void close() {
      closed = true;
      begun.forEach(task -> task.cancel(true));
    }
  }
}
