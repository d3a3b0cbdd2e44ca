package io.halite.engine.window;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.SortKey;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.sort.Sorter;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Evaluates a window's calls over all its partitions at once. */
public final class WindowOperator {
  private WindowOperator() {}

  /** The rows in the window's order, each with the calls' values, as one batch or none. */
  public static List<Batch> run(Plan.Window window, List<Batch> input, Execution execution) {
    if (input.isEmpty()) {
      return input;
    }
    List<SortKey> keys = new ArrayList<>();
    window.partitionBy().forEach(column -> keys.add(SortKey.ascending(column)));
    keys.addAll(window.orderBy());
    Batch all = Batches.concat(window.input().types(), input);
    Batch sorted = all.gather(Sorter.order(all, keys), all.size());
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
    return List.of(new Batch(columns, sorted.size()));
  }

  private static Vector evaluate(WindowCall call, Partitions rows, Execution execution) {
    return call instanceof WindowCall.Aggregated aggregated
        ? FrameAggregates.evaluate(aggregated, rows, execution)
        : new PositionalFunctions((WindowCall.Positional) call, rows).evaluate();
  }
}
