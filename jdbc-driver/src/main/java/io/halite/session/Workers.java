package io.halite.session;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** A database's threads. They start when needed, never hold the JVM open, and end with it. */
final class Workers implements Executor, AutoCloseable {
  private static final int IDLE_SECONDS = 60;

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final AtomicInteger started = new AtomicInteger();
  private final ThreadPoolExecutor pool;
  private final ScheduledThreadPoolExecutor timer;

  Workers(int size) {
    pool =
        new ThreadPoolExecutor(
            size,
            size,
            IDLE_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(),
            task -> thread("halite-worker-", task));
    pool.allowCoreThreadTimeOut(true);
    timer = new ScheduledThreadPoolExecutor(1, task -> thread("halite-timer-", task));
    timer.setRemoveOnCancelPolicy(true);
  }

  private Thread thread(String prefix, Runnable task) {
    Thread thread = new Thread(task, prefix + started.incrementAndGet());
    thread.setDaemon(true);
    threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
    threads.add(thread);
    return thread;
  }

  /** Lets a session that asks for more threads than there are cores have them. */
  synchronized void allow(int size) {
    if (size > pool.getMaximumPoolSize()) {
      pool.setMaximumPoolSize(size);
      pool.setCorePoolSize(size);
    }
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(task);
  }

  Future<?> schedule(Runnable task, long nanos) {
    return timer.schedule(task, nanos, NANOSECONDS);
  }

  /** Returns once every thread has ended. */
  @Override
  public void close() {
    timer.shutdownNow();
    pool.shutdown();
    threads.forEach(Uninterruptibles::joinUninterruptibly);
  }
}
