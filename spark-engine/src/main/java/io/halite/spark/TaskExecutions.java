package io.halite.spark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;

/** Gives each task in an executor its threads, memory and spill file. */
final class TaskExecutions {
  private static final long WATCH_MILLIS = 50;
  private static final ExecutorService HELPERS =
      Executors.newCachedThreadPool(TaskExecutions::daemon);
  private static final ScheduledExecutorService WATCH =
      Executors.newSingleThreadScheduledExecutor(TaskExecutions::daemon);

  /** The executor's tasks share it, and spill in its working folder. */
  private static final MemoryPool POOL =
      new MemoryPool(MemoryPool.defaultLimit(), Path.of(SparkFiles.getRootDirectory(), "spill"));

  private TaskExecutions() {}

  /** Runs work inside a Spark task. It is cancelled if Spark kills the task, and then freed. */
  static <T> T run(Function<Execution, T> work) {
    TaskContext task = TaskContext.get();
    Execution execution = new Execution(HELPERS, task.cpus(), Execution.DEFAULT_BATCH_SIZE, POOL);
    Runnable look =
        () -> {
          if (task.isInterrupted()) {
            execution.cancel("Spark has ended the task");
          }
        };
    Future<?> watch = WATCH.scheduleWithFixedDelay(look, WATCH_MILLIS, WATCH_MILLIS, MILLISECONDS);
    try {
      return execution.scoped(work);
    } finally {
      watch.cancel(false);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "halite-task-helper");
    thread.setDaemon(true);
    return thread;
  }
}
