package io.halite.spark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.halite.cluster.Cluster;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** One Spark job with a task for each input. Closing it ends those that are still running. */
final class SparkJob<I extends Serializable, R extends Serializable> implements AutoCloseable {
  private static final long POLL_MILLIS = 20;

  /** A task's result, or an error in the user's data or SQL, which no other attempt would mend. */
  private record Outcome<R>(@Nullable R result, @Nullable HaliteException refusal)
      implements Serializable {}

  private record Arrival<R>(int position, Outcome<R> outcome) {}

  private final BlockingQueue<Arrival<R>> arrivals = new LinkedBlockingQueue<>();
  private final SimpleFutureAction<BoxedUnit> job;

  SparkJob(JavaSparkContext context, String name, Cluster.Task<I, R> task, List<I> inputs) {
    List<Object> partitions = IntStream.range(0, inputs.size()).<Object>mapToObj(i -> i).toList();
    context.setCallSite(name);
    try {
      job =
          context
              .sc()
              .submitJob(
                  context.parallelize(inputs, inputs.size()).rdd(),
                  new Attempt<>(task),
                  CollectionConverters.asScala(partitions).toSeq(),
                  (position, outcome) -> {
                    arrivals.add(new Arrival<>((Integer) position, outcome));
                    return BoxedUnit.UNIT;
                  },
                  () -> BoxedUnit.UNIT);
    } finally {
      context.clearCallSite();
    }
  }

  /** Waits a moment for a result, and returns whether there was one to pass on. */
  boolean poll(ObjIntConsumer<R> done) throws InterruptedException {
    Arrival<R> arrival = arrivals.poll(POLL_MILLIS, MILLISECONDS);
    if (arrival == null) {
      if (job.isCompleted() && job.value().get().isFailure()) {
        throw SparkCluster.explain(job.value().get().failed().get());
      }
      return false;
    }
    if (arrival.outcome.refusal != null) {
      throw arrival.outcome.refusal;
    }
    done.accept(Objects.requireNonNull(arrival.outcome.result), arrival.position);
    return true;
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

    private final Cluster.Task<I, R> task;

    Attempt(Cluster.Task<I, R> task) {
      this.task = task;
    }

    @Override
    public Outcome<R> apply(Iterator<I> inputs) {
      try {
        return new Outcome<>(TaskExecutions.run(scope -> task.run(inputs.next(), scope)), null);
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
