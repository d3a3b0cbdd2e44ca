package io.halite.engine.join;

import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.Sorter;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds, among the many build rows of one key, those that a join's first two {@link Inequality}s
 * may accept, as in {@code ON seen_at BETWEEN starts_at AND ends_at}. A key's rows are sorted by
 * the first one's codes, so it accepts a prefix of them. A tree of the second one's lowest codes
 * leads past the rows in that prefix which it rejects.
 */
final class RangeIndex {
  /** The codes, the tree and the sorter's arrays. */
  private static final int BYTES_PER_ROW = 96;

  /** Testing fewer rows than this is as quick as a search. */
  private static final int MIN_ROWS_OF_A_KEY = 16;

  private final Inequality first;
  private final Inequality second;

  /** By position. A key's rows have the same positions as in the table, in another order. */
  private final int[] rows;

  private final long[] firstCodes;

  /** Node n has the lower of nodes 2n and 2n + 1, and node {@code leaves + p} position p's code. */
  private final long[] lowest;

  private final int leaves;

  static long workingBytes(Plan.Join plan, long buildRows) {
    return Inequality.of(plan).isEmpty() ? 0 : BYTES_PER_ROW * buildRows;
  }

  /** Null unless the join has an inequality, and some key has many rows. */
  static @Nullable RangeIndex of(
      Plan.Join plan, JoinTable table, List<Batch> build, int rowCount, Execution execution) {
    List<Inequality> found =
        plan.conjuncts().isEmpty() || table.mostRowsOfAKey() < MIN_ROWS_OF_A_KEY
            ? List.of()
            : Inequality.of(plan);
    return found.isEmpty() ? null : new RangeIndex(found, table, build, rowCount, execution);
  }

  private RangeIndex(
      List<Inequality> found, JoinTable table, List<Batch> build, int count, Execution execution) {
    first = found.get(0);
    second = found.get(Math.min(1, found.size() - 1));
    long[] keys = new long[count];
    Arrays.setAll(keys, table::keyOfRow);
    LongVector codes = new LongVector(first.buildCodes(build, count), null, count);
    rows =
        Sorter.order(
            new Batch(new Vector[] {new LongVector(keys, null, count), codes}, count),
            List.of(SortKey.ascending(0), SortKey.ascending(1)),
            execution);
    firstCodes = codes.gather(rows, count).values();
    // One leaf to spare, so that a search always has a node to end at.
    leaves = 2 * Integer.highestOneBit(count);
    lowest = new long[2 * leaves];
    Arrays.fill(lowest, Long.MIN_VALUE);
    long[] secondCodes = second.buildCodes(build, count);
    for (int position = 0; position < count; position++) {
      lowest[leaves + position] = secondCodes[rows[position]];
    }
    for (int node = leaves - 1; node > 0; node--) {
      lowest[node] = Math.min(lowest[2 * node], lowest[2 * node + 1]);
    }
  }

  /** One thread's way from a batch of probe rows to positions. */
  final class Search {
    private final Function<Batch, long[]> firstCoder = first.newProbeCoder();
    private final Function<Batch, long[]> secondCoder = second.newProbeCoder();
    private long[] firstLimits = {};
    private long[] secondLimits = {};

    void take(Batch probe) {
      firstLimits = firstCoder.apply(probe);
      secondLimits = secondCoder.apply(probe);
    }

    int rowAt(int position) {
      return rows[position];
    }

    /** Where, among a key's positions, those that the probe row may pair with end. */
    int end(int row, int from, int to) {
      int low = from;
      int high = to;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (firstCodes[middle] <= firstLimits[row]) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    /** The first position from this one on that the second inequality may accept, of any key. */
    int next(int row, int position) {
      long limit = secondLimits[row];
      int node = leaves + position;
      while (lowest[node] > limit) {
        // The largest subtree that starts where this one ends.
        node++;
        node >>= Integer.numberOfTrailingZeros(node);
      }
      while (node < leaves) {
        node = lowest[2 * node] <= limit ? 2 * node : 2 * node + 1;
      }
      return node - leaves;
    }
  }
}
