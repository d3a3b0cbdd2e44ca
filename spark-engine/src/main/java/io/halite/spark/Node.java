package io.halite.spark;

import io.halite.engine.tablet.Tablet;
import io.halite.engine.tablet.TabletResult;
import io.halite.engine.tablet.TabletWork;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * What a task of the tree does. A leaf's output is its result without the batches, and then each
 * batch; that of a node above has only batches.
 */
record Node(Broadcast<Parcel<TabletWork>> shipped) implements Serializable {
  Iterator<byte[]> read(byte[] packedTablet) {
    TabletWork work = shipped.value().open(TabletWork.class);
    Tablet tablet = Parcel.unpack(packedTablet, Tablet.class);
    TabletResult result =
        TaskExecutions.run(
            task ->
                work.read(
                    tablet,
                    new ArrayList<>(),
                    work.newExecution(task.pool()),
                    TaskContext.get()::isInterrupted));
    HaliteException failure = result.failure();
    if (failure != null && failure.code() == ErrorCode.CONCURRENT_CHANGE) {
      // A worker cannot tell a file that is gone from one that it never had.
      throw failure
          .code()
          .error(failure.getMessage() + ". On Spark, every worker must find the driver's files");
    } else if (failure != null && mayPass(failure.code())) {
      throw failure;
    }
    List<byte[]> output = new ArrayList<>(result.batches());
    output.add(0, Parcel.pack(result.withBatches(List.of())));
    return output.iterator();
  }

  /** Whether Spark should try again, perhaps on another machine. */
  private static boolean mayPass(ErrorCode code) {
    return code.category() != ErrorCode.Category.USER || code == ErrorCode.CANCELLED;
  }

  /** The tablet has been read again if its executor was lost, and may have failed this time. */
  static Iterator<byte[]> batches(Iterator<byte[]> leaf) {
    HaliteException failure = Parcel.unpack(leaf.next(), TabletResult.class).failure();
    if (failure != null) {
      throw failure;
    }
    return leaf;
  }

  Iterator<byte[]> merge(Iterator<byte[]> batches) {
    TabletWork work = shipped.value().open(TabletWork.class);
    return TaskExecutions.run(
            task ->
                work.merge(
                    batches, work.newExecution(task.pool()), TaskContext.get()::isInterrupted))
        .iterator();
  }
}
