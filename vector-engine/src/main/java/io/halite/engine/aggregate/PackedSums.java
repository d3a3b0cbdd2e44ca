package io.halite.engine.aggregate;

import io.halite.engine.plan.AggregateCall;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Counts and exact sums, with each group's side by side. A large table is far larger than the
 * processor's caches, and this way a row misses them once, not once for each call. It takes only
 * batches with no NULL to skip and no risk of overflow.
 */
final class PackedSums {
  /** Few enough rows that their groups are still cached when the next call comes to them. */
  private static final int TILE_ROWS = 128;

  private static final int MAX_CELLS = 1 << 30;

  private final List<AggregateCall> calls;
  private final int width;
  private final long[][] addends;
  private long[] cells = {};
  private long[] ones = {};

  /** No sum is further from zero than this. */
  private long magnitude;

  PackedSums(List<AggregateCall> calls) {
    this.calls = calls;
    width = calls.size();
    addends = new long[width][];
  }

  static boolean suits(List<AggregateCall> calls) {
    for (AggregateCall call : calls) {
      if (call.filter() != null
          || !(call.function() instanceof Count
              || (call.function() instanceof Sum sum && !sum.argument().isFloating()))) {
        return false;
      }
    }
    return calls.size() > 1;
  }

  long bytes() {
    return (long) Long.BYTES * cells.length;
  }

  /** Adds the rows, given each call's arguments, or else returns false having added none. */
  boolean tryAdd(Vector[][] arguments, int[] groups, int count, int groupCount) {
    if (!takeAddends(arguments, count) || !ensureGroups(groupCount)) {
      return false;
    }
    for (int from = 0; from < count; from += TILE_ROWS) {
      for (int call = 0; call < width; call++) {
        addTile(addends[call], call, groups, from, Math.min(count, from + TILE_ROWS));
      }
    }
    return true;
  }

  /** Adds another's group i to {@code groups[i]}, or else returns false having added none. */
  boolean tryAbsorb(PackedSums other, int[] groups, int groupCount) {
    if (other.magnitude > Long.MAX_VALUE - magnitude || !ensureGroups(groupCount)) {
      return false;
    }
    magnitude += other.magnitude;
    for (int i = 0; i < groups.length; i++) {
      for (int call = 0; call < width; call++) {
        cells[groups[i] * width + call] += other.cells[i * width + call];
      }
    }
    return true;
  }

  /** One call's sums, which are both its states and its results. */
  Vector sums(int call, int from, int to) {
    long[] values = new long[to - from];
    for (int i = 0; i < values.length; i++) {
      values[i] = cells[(from + i) * width + call];
    }
    return new LongVector(values, null, values.length);
  }

  private boolean ensureGroups(int groupCount) {
    long needed = (long) groupCount * width;
    if (needed > cells.length && needed <= MAX_CELLS) {
      cells = Arrays.copyOf(cells, Capacity.grow(cells.length, (int) needed));
    }
    return needed <= MAX_CELLS;
  }

  private boolean takeAddends(Vector[][] arguments, int count) {
    if (ones.length < count) {
      ones = new long[count];
      Arrays.fill(ones, 1);
    }
    long bits = 1;
    for (int call = 0; call < width; call++) {
      addends[call] = ones;
      boolean sums = calls.get(call).merging() || calls.get(call).function() instanceof Sum;
      for (Vector argument : arguments[call]) {
        Vector values = argument.flatten();
        if (Nulls.of(values) != null || (sums && !(values instanceof LongVector))) {
          return false;
        }
        if (sums) {
          addends[call] = ((LongVector) values).values();
          bits |= ExactSum.magnitudeBits(addends[call], count);
        }
      }
    }
    if (bits >= (Long.MAX_VALUE - magnitude) / count) {
      return false;
    }
    magnitude += (bits + 1) * count;
    return true;
  }

  private void addTile(long[] values, int call, int[] groups, int from, int to) {
    long[] totals = cells;
    for (int row = from; row < to; row++) {
      totals[groups[row] * width + call] += values[row];
    }
  }
}
