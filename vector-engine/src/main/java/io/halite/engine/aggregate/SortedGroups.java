package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.memory.Reservation;
import io.halite.engine.sort.SortedTuples;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys and states in memory, a row for each group, in the order of the keys. They are merged and
 * sorted in one step and with no hashing: a group's number is the rank of its keys' codes.
 */
public final class SortedGroups {
  /** With room for those that are copied out of their accumulator. */
  private static final int BYTES_PER_STATE = 12;

  /** Fewer rows are merged sooner than another thread wakes. */
  private static final int BATCHES_FOR_THREADS = 8;

  private final Batch all;
  private final Rows rows;

  private SortedGroups(Batch all, Rows rows) {
    this.all = all;
    this.rows = rows;
  }

  /** Closing them frees the memory. */
  public Rows rows() {
    return rows;
  }

  /**
   * Merges some of the columns into fewer groups; null if there is no memory to do it at once.
   *
   * @param columns where the new groups' keys and states are among these
   * @param order the new keys' positions, from the one that is sorted by first
   */
  public @Nullable SortedGroups rollUp(
      int[] columns, Groups groups, int[] order, Execution execution) {
    return of(List.of(all.project(columns)), groups, order, execution);
  }

  /** From batches whose keys are as in a table's results. None is empty. */
  static @Nullable SortedGroups of(
      List<Batch> batches, Groups groups, int[] order, Execution whole) {
    long rowCount = 0;
    for (Batch batch : batches) {
      rowCount += batch.size();
    }
    if (rowCount == 0 || rowCount > Batches.MAX_ROWS) {
      return null;
    }
    Execution execution =
        rowCount < (long) BATCHES_FOR_THREADS * whole.batchSize() ? whole.withThreads(1) : whole;
    Reservation memory = execution.newReservation();
    if (!memory.tryKeep(OrderedKey.workingBytes(order, batches))) {
      return null;
    }
    List<OrderedKey> keys = OrderedKey.of(order, groups.stateTypes(), batches, execution);
    SortedTuples tuples = number(keys, batches, memory, execution);
    int callCount = groups.calls().size();
    long bytesPerGroup = (long) Integer.BYTES * keys.size() + (long) BYTES_PER_STATE * callCount;
    if (tuples == null
        || !memory.tryKeep(Integer.BYTES * rowCount + bytesPerGroup * tuples.count())) {
      memory.close();
      return null;
    }
    Vector[] columns = new Vector[order.length + callCount];
    for (int i = 0; i < keys.size(); i++) {
      keys.get(i).decode(tuples.codes()[i], columns);
    }
    Parallel.run(
        execution,
        callCount,
        call -> {
          int column = order.length + call;
          columns[column] =
              merge(groups.calls().get(call).function(), batches, column, tuples, execution);
        });
    Batch all = new Batch(columns, tuples.count());
    return new SortedGroups(all, Rows.over(all, null, all.size(), memory, execution));
  }

  private static @Nullable SortedTuples number(
      List<OrderedKey> keys, List<Batch> batches, Reservation memory, Execution execution) {
    int rowCount = Batches.rowCount(batches);
    int[] sides = new int[keys.size()];
    Arrays.setAll(sides, i -> keys.get(i).codeCount());
    long codeBytes = (long) Integer.BYTES * sides.length * rowCount;
    if (!memory.tryKeep(codeBytes + SortedTuples.workingBytes(sides, rowCount))) {
      return null;
    }
    int[] sizes = new int[batches.size()];
    Arrays.setAll(sizes, i -> batches.get(i).size());
    return SortedTuples.of(batch -> codes(keys, batch), sizes, sides, execution);
  }

  private static int[][] codes(List<OrderedKey> keys, int batch) {
    int[][] codes = new int[keys.size()][];
    for (int i = 0; i < codes.length; i++) {
      codes[i] = keys.get(i).codes(batch);
    }
    return codes;
  }

  private static Vector merge(
      AggregateFunction function,
      List<Batch> batches,
      int column,
      SortedTuples tuples,
      Execution execution) {
    Accumulator accumulator = function.newAccumulator();
    accumulator.ensureGroups(tuples.count());
    for (int i = 0; i < batches.size(); i++) {
      execution.checkCancelled();
      accumulator.merge(batches.get(i).column(column), tuples.ofRow()[i], batches.get(i).size());
    }
    return accumulator.takeStates(tuples.count());
  }
}
