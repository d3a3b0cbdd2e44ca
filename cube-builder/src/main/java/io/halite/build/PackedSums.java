package io.halite.build;

import io.halite.engine.hash.GroupIndex;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sums of longs by group, with each group's sums side by side. A wide index is far larger than the
 * processor's caches, and this way a row misses them once, not once for each measure.
 */
final class PackedSums {
  /** Few enough rows that their groups are still cached when the next measure comes to them. */
  private static final int TILE_ROWS = 128;

  private static final int MAX_CELLS = 1 << 30;

  private final GroupIndex index;
  private final int keyCount;
  private final int width;
  private long[] cells = {};
  private int[] groups = {};

  /** The caller sees to it that no sum overflows. */
  PackedSums(List<DataType> keyTypes, int width) {
    index = new GroupIndex(keyTypes);
    keyCount = keyTypes.size();
    this.width = width;
  }

  int groupCount() {
    return index.size();
  }

  boolean canHold(long moreGroups) {
    return (index.size() + moreGroups) * width <= MAX_CELLS;
  }

  void add(Vector[] keys, long[][] addends, int count) {
    if (groups.length < count) {
      groups = new int[count];
    }
    index.add(keys, count, groups);
    if (index.size() * width > cells.length) {
      cells = Arrays.copyOf(cells, (int) Math.min(MAX_CELLS, index.size() * 2L * width));
    }
    for (int from = 0; from < count; from += TILE_ROWS) {
      for (int sum = 0; sum < width; sum++) {
        addTile(addends[sum], sum, from, Math.min(count, from + TILE_ROWS));
      }
    }
  }

  /** Adds a batch that {@link #results} of another gave. */
  void addResults(Batch batch) {
    long[][] sums = new long[width][];
    Arrays.setAll(sums, sum -> ((LongVector) batch.column(keyCount + sum)).values());
    add(Arrays.copyOf(batch.columns(), keyCount), sums, batch.size());
  }

  /** A row for each group: its keys, then its sums. */
  List<Batch> results(int batchSize) {
    List<Batch> batches = new ArrayList<>();
    for (int from = 0; from < index.size(); from += batchSize) {
      int count = Math.min(batchSize, index.size() - from);
      Vector[] columns = Arrays.copyOf(index.keys(from, from + count), keyCount + width);
      for (int sum = 0; sum < width; sum++) {
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
          values[i] = cells[(from + i) * width + sum];
        }
        columns[keyCount + sum] = new LongVector(values, null, count);
      }
      batches.add(new Batch(columns, count));
    }
    return batches;
  }

  private void addTile(long[] values, int sum, int from, int to) {
    long[] totals = cells;
    int[] numbers = groups;
    for (int row = from; row < to; row++) {
      totals[numbers[row] * width + sum] += values[row];
    }
  }
}
