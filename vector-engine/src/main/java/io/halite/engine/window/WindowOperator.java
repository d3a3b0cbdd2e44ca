package io.halite.engine.window;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.Sorter;
import io.halite.engine.sort.SpillingSort;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.Vector;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Evaluates a window's calls over all its partitions at once. */
public final class WindowOperator {
  /** The bounds of a row's partition and peers. */
  private static final int BYTES_PER_ROW = 16;

  /** A call's arguments, frames, states and results. */
  private static final int BYTES_PER_CALL = 48;

  private WindowOperator() {}

  /** About how much more heap {@link #run} takes on these rows. */
  public static long workingBytes(Plan.Window window, Rows input) {
    long perRow = BYTES_PER_ROW + (long) Long.BYTES * window.input().types().size();
    for (WindowCall call : window.calls()) {
      boolean boxed =
          call instanceof WindowCall.Aggregated aggregated
              && aggregated.function().stateType().kind().representation() == Representation.OBJECT;
      perRow += boxed ? 4 * BYTES_PER_CALL : BYTES_PER_CALL;
    }
    return SpillingSort.workingBytes(window.input().types(), order(window), input)
        + input.rowCount() * perRow;
  }

  /** What the rows are sorted by. */
  public static List<SortKey> order(Plan.Window window) {
    List<SortKey> keys = new ArrayList<>();
    window.partitionBy().forEach(column -> keys.add(SortKey.ascending(column)));
    keys.addAll(window.orderBy());
    return keys;
  }

  /** The rows in the window's order, each with the calls' values. */
  public static Batch run(Plan.Window window, List<Batch> input, Execution execution) {
    if (input.isEmpty()) {
      return Batch.EMPTY;
    }
    Batch all = Batches.concat(window.input().types(), input);
    Batch sorted = all.gather(Sorter.order(all, order(window), execution), all.size());
    Partitions rows = new Partitions(sorted, window.partitionBy(), window.orderBy());

    int width = sorted.columns().length;
    int calls = window.calls().size();
    Vector[] columns = Arrays.copyOf(sorted.columns(), width + calls);
    IntConsumer task = i -> columns[width + i] = evaluate(window.calls().get(i), rows, execution);
    if (sorted.size() > execution.batchSize()) {
      Parallel.run(execution, calls, task);
    } else {
      IntStream.range(0, calls).forEach(task);
    }
    return new Batch(columns, sorted.size());
  }

  private static Vector evaluate(WindowCall call, Partitions rows, Execution execution) {
    return call instanceof WindowCall.Aggregated aggregated
        ? FrameAggregates.evaluate(aggregated, rows, execution)
        : new PositionalFunctions((WindowCall.Positional) call, rows).evaluate();
  }
}
