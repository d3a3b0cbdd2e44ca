package io.halite.spark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.halite.cluster.Cluster;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** One Spark job with a task for each partition. Closing it ends those that are still running. */
final class SparkJob<R extends Serializable> implements AutoCloseable {
  private static final long POLL_MILLIS = 20;
  private static final String INTERRUPT_ON_CANCEL = "spark.job.interruptOnCancel";

  /** A task's result, or an error in the user's data or SQL, which no other attempt would mend. */
  private record Outcome<R>(@Nullable R result, @Nullable HaliteException refusal)
      implements Serializable {}

  private record Arrival<R>(int position, Outcome<R> outcome) {}

  /** A task's result, and the number of its partition. */
  record Finished<R>(int position, R result) {}

  private final SparkCluster cluster;
  private final BlockingQueue<Arrival<R>> arrivals = new LinkedBlockingQueue<>();
  private final SimpleFutureAction<BoxedUnit> job;

  <I> SparkJob(
      SparkCluster cluster,
      String name,
      JavaRDD<I> inputs,
      Cluster.Task<java.util.Iterator<I>, R> task) {
    this.cluster = cluster;
    JavaSparkContext context = cluster.context();
    // Otherwise a task that waits for a slow disk would keep its core after the job's end.
    String interrupts = context.getLocalProperty(INTERRUPT_ON_CANCEL);
    context.setLocalProperty(INTERRUPT_ON_CANCEL, "true");
    List<Object> partitions =
        IntStream.range(0, inputs.getNumPartitions()).<Object>mapToObj(i -> i).toList();
    context.setCallSite(name);
    try {
      job =
          context
              .sc()
              .submitJob(
                  inputs.rdd(),
                  new Attempt<>(task),
                  CollectionConverters.asScala(partitions).toSeq(),
                  (position, outcome) -> {
                    arrivals.add(new Arrival<>((Integer) position, outcome));
                    return BoxedUnit.UNIT;
                  },
                  () -> BoxedUnit.UNIT);
    } finally {
      context.clearCallSite();
      context.setLocalProperty(INTERRUPT_ON_CANCEL, interrupts);
    }
  }

  /** Waits for the next task to end, and fails as {@link SparkCluster#checkWorkers} does. */
  Finished<R> next(Execution execution) {
    try {
      while (true) {
        cluster.checkWorkers(execution);
        Arrival<R> arrival = arrivals.poll(POLL_MILLIS, MILLISECONDS);
        if (arrival != null && arrival.outcome.refusal != null) {
          throw arrival.outcome.refusal;
        } else if (arrival != null) {
          return new Finished<>(arrival.position, Objects.requireNonNull(arrival.outcome.result));
        } else if (job.isCompleted() && job.value().get().isFailure()) {
          throw SparkCluster.explain(job.value().get().failed().get());
        }
      }
    } catch (InterruptedException e) {
      throw SparkCluster.interrupted(e);
    }
  }

  @Override
  public void close() {
    if (!job.isCompleted()) {
      job.cancel();
    }
  }

  private static final class Attempt<I, R> extends AbstractFunction1<Iterator<I>, Outcome<R>>
      implements Serializable {
    private static final long serialVersionUID = 1;

    private final Cluster.Task<java.util.Iterator<I>, R> task;

    Attempt(Cluster.Task<java.util.Iterator<I>, R> task) {
      this.task = task;
    }

    @Override
    public Outcome<R> apply(Iterator<I> inputs) {
      try {
        return new Outcome<>(
            TaskExecutions.run(scope -> task.run(CollectionConverters.asJava(inputs), scope)),
            null);
      } catch (HaliteException e) {
        if (e.code().category() != ErrorCode.Category.USER || e.code() == ErrorCode.CANCELLED) {
          throw e;
        }
        // Without its causes, which need not be serializable.
        return new Outcome<>(null, e.code().error(String.valueOf(e.getMessage())));
      }
    }
  }
}
