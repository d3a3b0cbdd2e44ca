package io.halite.engine.window;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.ValuesInOrder;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.exec.SmallerBatches;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Aggregates each row's frame, once for neighbours that have the same one, and keeps only the
 * call's readout of it.
 */
final class FrameAggregates {
  /** A way to aggregate frames. If states are of a fixed size, threads may use it at once. */
  interface Method {
    /** The function's result for the frame of each of these rows. */
    Vector results(int[] rows);
  }

  private static final int STEPS_PER_THREAD = 4;

  private final WindowCall.Aggregated call;
  private final AggregateFunction function;
  private final Batch arguments;
  private final Frames frames;
  private final Execution execution;
  private final Reservation memory;
  private long heldBytes;

  private FrameAggregates(WindowCall.Aggregated call, Partitions rows, Execution execution) {
    this.call = call;
    this.execution = execution;
    function = call.function();
    frames = new Frames(call.frame(), rows);
    arguments = rows.evaluate(call.arguments());
    memory = execution.newReservation();
  }

  static Vector evaluate(WindowCall.Aggregated call, Partitions rows, Execution execution) {
    FrameAggregates aggregates = new FrameAggregates(call, rows, execution);
    try (Reservation unused = aggregates.memory) {
      return aggregates.aggregate();
    }
  }

  private Vector aggregate() {
    // Of states that grow with their frames, only a few may be alive at once.
    if (function instanceof Distinct distinct
        && !distinct.inner().hasGrowingState()
        && frames.onlyAdvance()) {
      Vector all = DistinctFrames.evaluate(distinct, arguments, frames, execution);
      return readAll(rows -> all.gather(rows, rows.length), execution.batchSize());
    }
    Method method =
        function instanceof ValuesInOrder ordered && call.readout() instanceof Expr.Call
            ? new OrderedFrames(ordered, arguments, frames, execution)
            : new SegmentTree(function, arguments, frames, this::held);
    return readAll(method, function.hasGrowingState() ? 1 : execution.batchSize());
  }

  /** Takes this many frames at a time. */
  private Vector readAll(Method method, int step) {
    int size = arguments.size();
    int[] firstRows = new int[size];
    int[] frameOfRow = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      if (!frames.repeatsPrevious(row)) {
        firstRows[count++] = row;
      }
      frameOfRow[row] = count - 1;
    }
    Evaluator readout = Evaluators.compile(call.readout());
    boolean isBoxed = call.type().kind().representation() == Representation.OBJECT;
    VectorBuilder values = new VectorBuilder(call.type(), count);
    int stepsAtOnce = function.hasGrowingState() ? 1 : STEPS_PER_THREAD * execution.threads();
    for (int from = 0; from < count; ) {
      List<int[]> steps = new ArrayList<>();
      for (; from < count && steps.size() < stepsAtOnce; from += step) {
        steps.add(Arrays.copyOfRange(firstRows, from, Math.min(count, from + step)));
      }
      for (Vector results : Parallel.map(execution, steps, method::results)) {
        SmallerBatches.forEach(
            new Batch(new Vector[] {results}, results.size()),
            some -> values.addAll(isBoxed ? held(readout.evaluate(some)) : readout.evaluate(some)));
      }
    }
    return values.build().gather(frameOfRow, size);
  }

  /** Counts values whose size depends on the frames, which the window's own estimate cannot. */
  private Vector held(Vector values) {
    if (function.hasGrowingState()) {
      heldBytes += Footprint.withoutDictionary(values.flatten());
      memory.require(heldBytes, "A window's " + function.name(), "make its frames smaller");
    }
    return values;
  }
}
