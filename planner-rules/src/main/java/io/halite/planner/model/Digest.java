package io.halite.planner.model;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import java.util.HexFormat;
import java.util.List;

/**
 * The sum of some rows of a {@link HashedLookup}, which ignores their order but not their number.
 */
final class Digest {
  static final String OF_NO_ROW = new Digest().toString();

  private long first;
  private long second;

  static long[] column(Batch hashed, int column) {
    return ((LongVector) hashed.column(column).flatten()).values();
  }

  void addUpTo(long lastCode, Batch hashed) {
    long[] codes = column(hashed, 0);
    long[] firsts = column(hashed, 1);
    long[] seconds = column(hashed, 2);
    for (int row = 0; row < hashed.size() && codes[row] <= lastCode; row++) {
      first += firsts[row];
      second += seconds[row];
    }
  }

  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(first) + HexFormat.of().toHexDigits(second);
  }

  /** Goes once through some of a lookup's rows, and adds those that have the keys it is given. */
  final class Walk {
    private final List<Batch> batches;
    private int number;
    private int position;

    Walk(List<Batch> batches) {
      this.batches = batches;
    }

    /** The codes ascend, within a call and from one to the next. */
    void add(long[] keys) {
      int next = 0;
      while (number < batches.size() && next < keys.length) {
        Batch batch = batches.get(number);
        if (position < batch.size() && column(batch, 0)[batch.size() - 1] >= keys[next]) {
          next = merge(batch, keys, next);
        } else {
          number++;
          position = 0;
        }
      }
    }

    /** Stops at the end of either side, and returns the first key that may have more rows. */
    private int merge(Batch batch, long[] keys, int from) {
      long[] codes = column(batch, 0);
      long[] firsts = column(batch, 1);
      long[] seconds = column(batch, 2);
      int size = batch.size();
      int row = position;
      int next = from;
      while (row < size && next < keys.length) {
        long key = keys[next];
        if (codes[row] == key) {
          first += firsts[row];
          second += seconds[row];
          row++;
        } else if (codes[row] > key) {
          next++;
        } else {
          // A day's keys lie far apart in a large lookup.
          for (int step = 1; row + step < size && codes[row + step] < key; step *= 2) {
            row += step;
          }
          row++;
        }
      }
      position = row;
      return next;
    }
  }
}
