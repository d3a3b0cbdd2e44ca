package io.halite.engine.exec;

import io.halite.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on an execution's threads. The caller works too and waits only for helpers
 * that have started, so a busy pool cannot block it and calls may nest. After a failure no task
 * starts, and the first failure is thrown once every running task has ended.
 */
public final class Parallel {
  private final Execution execution;
  private final int taskCount;
  private final AtomicInteger next = new AtomicInteger();
  private volatile @Nullable Throwable failure;

  /** Cleared at the end, so that a helper still in the pool's queue keeps nothing alive. */
  private @Nullable Consumer<Parallel> worker;

  private int working;

  private Parallel(Execution execution, int taskCount, Consumer<Parallel> worker) {
    this.execution = execution;
    this.taskCount = taskCount;
    this.worker = worker;
  }

  /** Runs the tasks numbered from zero, starting them in order. */
  public static void run(Execution execution, int taskCount, IntConsumer task) {
    work(
        execution,
        execution.threads(),
        taskCount,
        tasks -> {
          for (int i = tasks.nextTask(); i >= 0; i = tasks.nextTask()) {
            task.accept(i);
          }
        });
  }

  /** The function's result for each item, in the items' order. */
  public static <T, R> List<R> map(Execution execution, List<T> items, Function<T, R> function) {
    AtomicReferenceArray<R> slots = new AtomicReferenceArray<>(items.size());
    run(execution, items.size(), i -> slots.set(i, function.apply(items.get(i))));
    List<R> results = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      results.add(slots.get(i));
    }
    return results;
  }

  /**
   * Runs the worker on the calling thread, and on others up to {@code threads} in all. It keeps
   * what state it likes and takes tasks by {@link #nextTask} until none is left.
   */
  public static void work(
      Execution execution, int threads, int taskCount, Consumer<Parallel> worker) {
    Parallel tasks = new Parallel(execution, taskCount, worker);
    for (int i = 1; i < Math.min(threads, taskCount); i++) {
      offer(execution, tasks::join);
    }
    tasks.join();
    tasks.awaitHelpers();
    rethrow(tasks.failure);
  }

  /** The next task's number, or -1 if none is left or another thread has failed. */
  public int nextTask() {
    execution.checkCancelled();
    int task = next.getAndIncrement();
    return task < taskCount && !hasFailed() ? task : -1;
  }

  /** Whether some thread has failed, in which case a long task should end early. */
  public boolean hasFailed() {
    return failure != null;
  }

  /** Returns whether the pool took the helper. The caller does the work that no helper does. */
  public static boolean offer(Execution execution, Runnable helper) {
    try {
      execution.workers().execute(helper);
      return true;
    } catch (RejectedExecutionException refused) {
      return false;
    }
  }

  public static void rethrow(@Nullable Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (failure != null) {
      throw ErrorCode.INTERNAL_ERROR.error("A worker failed: " + failure, failure);
    }
  }

  private void join() {
    Consumer<Parallel> body;
    synchronized (this) {
      body = worker;
      if (body == null) {
        return;
      }
      working++;
    }
    Throwable thrown = null;
    try {
      body.accept(this);
    } catch (Throwable e) {
      thrown = e;
    }
    leave(thrown);
  }

  private synchronized void leave(@Nullable Throwable thrown) {
    if (failure == null) {
      failure = thrown;
    }
    working--;
    notifyAll();
  }

  private synchronized void awaitHelpers() {
    worker = null;
    await(this, () -> working == 0);
  }

  /** Waits on a monitor that the caller holds. An interrupt is kept for later: cancel to stop. */
  public static void await(Object monitor, BooleanSupplier condition) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      try {
        monitor.wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
