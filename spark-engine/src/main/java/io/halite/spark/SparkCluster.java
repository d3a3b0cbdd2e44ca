package io.halite.spark;

import io.halite.cluster.Cluster;
import io.halite.cluster.ClusterSettings;
import io.halite.cluster.Staging;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.tablet.Servers;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ObjIntConsumer;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** One use of the JVM's Spark application. */
public final class SparkCluster implements Cluster {
  private static final long WORKER_SECONDS = 120;
  private static final long POLL_MILLIS = 50;

  private final Application application;
  private final ClusterSettings settings;
  private final Runnable release;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile long workerSeenNanos = System.nanoTime();

  SparkCluster(Application application, ClusterSettings settings, Runnable release) {
    this.application = application;
    this.settings = settings;
    this.release = release;
  }

  public JavaSparkContext context() {
    return application.context();
  }

  @Override
  public ClusterSettings settings() {
    return settings;
  }

  @Override
  public Resources resources(Execution execution) {
    SparkConf conf = context().getConf();
    // An elastic application has no executor until it has tasks.
    boolean elastic = conf.getBoolean("spark.dynamicAllocation.enabled", false);
    try {
      while (!checkWorkers(execution) && !elastic) {
        Thread.sleep(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    int slots = Math.max(1, context().defaultParallelism() / conf.getInt("spark.task.cpus", 1));
    long memory =
        context().isLocal()
            ? MemoryPool.defaultLimit()
            : (conf.getSizeAsMb("spark.executor.memory", "1g") << 20)
                / 2
                * Math.max(1, executors());
    return new Resources(slots, memory / slots);
  }

  @Override
  public <I extends Serializable, R extends Serializable> List<R> run(
      String name, Task<I, R> task, List<I> inputs, ObjIntConsumer<R> done, Execution execution) {
    List<R> results = new ArrayList<>(Collections.nCopies(inputs.size(), null));
    if (inputs.isEmpty()) {
      return results;
    }
    workerSeenNanos = System.nanoTime();
    checkWorkers(execution);
    JavaRDD<I> each = context().parallelize(inputs, inputs.size());
    try (SparkJob<R> job =
        new SparkJob<>(this, name, each, (one, scope) -> task.run(one.next(), scope))) {
      for (int left = inputs.size(); left > 0; left--) {
        SparkJob.Finished<R> finished = job.next(execution);
        results.set(finished.position(), finished.result());
        done.accept(finished.result(), finished.position());
      }
      return results;
    }
  }

  @Override
  public Servers servers(int treeDepth) {
    return new SparkServers(this, treeDepth);
  }

  /**
   * For whoever waits on the cluster: fails if that is pointless, since Spark would wait for ever.
   * Returns whether there is a worker now.
   */
  boolean checkWorkers(Execution execution) {
    execution.checkCancelled();
    if (application.hasEnded()) {
      throw ErrorCode.CONNECTION_FAILED.error(
          "the Spark application on " + context().master() + " has stopped; try again");
    }
    long seconds = settings.count(ClusterSettings.WORKER_TIMEOUT, WORKER_SECONDS);
    if (context().isLocal() || executors() > 0) {
      workerSeenNanos = System.nanoTime();
      return true;
    }
    if (System.nanoTime() - workerSeenNanos > TimeUnit.SECONDS.toNanos(seconds)) {
      throw ErrorCode.SERVER_BUSY.error(
          context().master()
              + " has given no executor for "
              + seconds
              + " s; start a worker that has spark.executor.memory and spark.executor.cores to"
              + " spare, or raise "
              + ClusterSettings.WORKER_TIMEOUT);
    }
    return false;
  }

  private int executors() {
    return context().sc().getExecutorIds().size();
  }

  @Override
  public Staging newStaging(String name) {
    return HadoopStaging.create(
        settings.get(ClusterSettings.STAGING), name, context().hadoopConfiguration());
  }

  /** A failed job's error: that of its task if Halite raised one. */
  static HaliteException explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof HaliteException known) {
        return known;
      }
      if (cause instanceof OutOfMemoryError) {
        return ErrorCode.OUT_OF_MEMORY.error(
            "a Spark executor ran out of memory; raise spark.executor.memory", failure);
      }
    }
    String reason = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    return ErrorCode.CONNECTION_FAILED.error("a Spark job failed: " + reason, failure);
  }

  static HaliteException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return ErrorCode.CANCELLED.error("interrupted while waiting for Spark", cause);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      release.run();
    }
  }
}
