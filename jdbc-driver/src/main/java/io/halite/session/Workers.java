package io.halite.session;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.job.Chore;
import io.halite.job.JobQueue;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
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
  private final int threadsPerJob;
  private final ThreadPoolExecutor pool;
  private final ThreadPoolExecutor jobs;

  /** Apart from the statements' pool, so that no query's helper queues behind a background job. */
  private final ThreadPoolExecutor jobHelpers;

  /** Apart from the jobs, for which it waits. */
  private final ThreadPoolExecutor advisor;

  private final ScheduledThreadPoolExecutor timer;

  /** Apart from the timer, so that a slow disk delays no timeout. */
  private final ScheduledThreadPoolExecutor chores;

  Workers(int cores) {
    threadsPerJob = Math.max(1, cores / 2);
    pool = pool("halite-worker-", cores);
    jobs = pool("halite-job-", JobQueue.MOST_RUNNING);
    jobHelpers = pool("halite-job-helper-", Math.max(1, threadsPerJob - 1));
    advisor = pool("halite-advisor-", 1);
    timer = scheduler("halite-timer-");
    chores = scheduler("halite-chores-");
  }

  private ThreadPoolExecutor pool(String prefix, int size) {
    ThreadPoolExecutor made =
        new ThreadPoolExecutor(
            size,
            size,
            IDLE_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(),
            task -> thread(prefix, task));
    made.allowCoreThreadTimeOut(true);
    return made;
  }

  private ScheduledThreadPoolExecutor scheduler(String prefix) {
    ScheduledThreadPoolExecutor made =
        new ScheduledThreadPoolExecutor(1, task -> thread(prefix, task));
    made.setRemoveOnCancelPolicy(true);
    made.setKeepAliveTime(IDLE_SECONDS, SECONDS);
    made.allowCoreThreadTimeOut(true);
    return made;
  }

  private Thread thread(String prefix, Runnable task) {
    Thread thread = new Thread(task, prefix + started.incrementAndGet());
    thread.setDaemon(true);
    threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
    threads.add(thread);
    return thread;
  }

  int size() {
    return pool.getMaximumPoolSize();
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

  @SuppressWarnings("FutureReturnValueIgnored") // A chore handles its own failures.
  Chore.Clock clock() {
    return (nanos, task) -> chores.schedule(task, nanos, NANOSECONDS);
  }

  Executor jobs() {
    return jobs;
  }

  ExecutorService advisor() {
    return advisor;
  }

  Executor jobHelpers() {
    return jobHelpers;
  }

  /** Half of the cores, counting the job's own thread, which leaves the rest to queries. */
  int threadsPerJob() {
    return threadsPerJob;
  }

  /** Returns once every thread has ended. */
  @Override
  public void close() {
    timer.shutdownNow();
    chores.shutdownNow();
    List.of(pool, jobs, jobHelpers, advisor).forEach(ExecutorService::shutdown);
    // A thread that is made but not yet started cannot be joined, and its pool waits for it.
    List.of(timer, chores, pool, jobs, jobHelpers, advisor)
        .forEach(Uninterruptibles::awaitTerminationUninterruptibly);
    threads.forEach(Uninterruptibles::joinUninterruptibly);
  }
}
