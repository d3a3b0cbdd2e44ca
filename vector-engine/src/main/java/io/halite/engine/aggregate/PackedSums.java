package io.halite.engine.aggregate;

import com.google.common.base.Verify;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts and exact sums, with each group's side by side. A large table is far larger than the
 * processor's caches, and this way a row misses them once, not once for each call. It takes only
 * batches with no NULL to skip and no risk of overflow.
 */
final class PackedSums {
  /** Few enough rows that their groups are still cached when the next call comes to them. */
  private static final int TILE_ROWS = 128;

  private static final int CACHED_CELLS = 1 << 17;
  private static final int MAX_CELLS = 1 << 30;

  /** A large array starts on a cache line, and with its header these cells fill that line. */
  private static final int PADDING = 6;

  private final List<AggregateCall> calls;
  private final int width;
  private final int counter;
  private final long[][] addends;
  private long[] cells = {};
  private long[] ones = {};

  /** No sum is further from zero than this. */
  private long magnitude;

  @SuppressWarnings("UnusedVariable") // The compiler would drop loads that have no effect.
  private long prefetched;

  PackedSums(List<AggregateCall> calls) {
    this.calls = calls;
    width = calls.size();
    addends = new long[width][];
    int found = -1;
    for (int call = 0; call < width; call++) {
      found =
          calls.get(call).function() instanceof Count && !calls.get(call).merging() ? call : found;
    }
    counter = found;
  }

  static boolean suits(List<AggregateCall> calls) {
    for (AggregateCall call : calls) {
      if (call.filter() != null || !call.function().addsExactly()) {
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
    if (!takeAddends(arguments, count) || !makeRoom(count) || !ensureGroups(groupCount)) {
      return false;
    }
    for (int from = 0; from < count; from += TILE_ROWS) {
      int to = Math.min(count, from + TILE_ROWS);
      if (cells.length > CACHED_CELLS) {
        prefetch(groups, from, to);
      }
      int call = 0;
      for (; call + 4 <= width; call += 4) {
        addFour(call, groups, from, to);
      }
      if (call + 3 == width) {
        addThree(call, groups, from, to);
        continue;
      }
      for (; call < width; call++) {
        addOne(call, groups, from, to);
      }
    }
    return true;
  }

  /**
   * Adds another's group {@code theirs[i]} to {@code groups[i]}, or else returns false having added
   * none.
   */
  boolean tryAbsorb(PackedSums other, int[] theirs, int[] groups, int groupCount) {
    if (other.magnitude > Long.MAX_VALUE - magnitude || !ensureGroups(groupCount)) {
      return false;
    }
    magnitude += other.magnitude;
    for (int i = 0; i < groups.length; i++) {
      for (int call = 0; call < width; call++) {
        cells[cell(groups[i], call)] += other.cells[cell(theirs[i], call)];
      }
    }
    return true;
  }

  /** Each call's state for a group of each row alone; null if some value is NULL or is wide. */
  Vector @Nullable [] statesOfRows(Vector[][] arguments, int count) {
    if (!takeAddends(arguments, count)) {
      return null;
    }
    Vector[] states = new Vector[width];
    for (int call = 0; call < width; call++) {
      states[call] = new LongVector(addends[call], null, count);
    }
    return states;
  }

  /** Whether a group that has had a row can be told by its count. */
  boolean countsRows() {
    return counter >= 0;
  }

  /**
   * Writes those of the groups {@code from} up to {@code to} that have had a row, and counts them.
   */
  int counted(int from, int to, int[] groups) {
    int count = 0;
    for (int group = from; group < to; group++) {
      groups[count] = group;
      count += cells[cell(group, counter)] == 0 ? 0 : 1;
    }
    return count;
  }

  void clear() {
    Arrays.fill(cells, 0);
    magnitude = 0;
  }

  boolean canHold(long groupCount) {
    return PADDING + groupCount * width <= MAX_CELLS;
  }

  /** A copy with this many groups, in which group i is {@code places[i]}. */
  PackedSums spread(int[] places, int groupCount) {
    PackedSums copy = new PackedSums(calls);
    Verify.verify(copy.tryAbsorb(this, Selection.range(0, places.length), places, groupCount));
    return copy;
  }

  /** Moves group {@code ascending[i]} to i, and drops the others. */
  void keepOnly(int[] ascending) {
    for (int i = 0; i < ascending.length; i++) {
      System.arraycopy(cells, cell(ascending[i], 0), cells, cell(i, 0), width);
    }
    cells = Arrays.copyOf(cells, cell(ascending.length, 0));
  }

  /** One call's sums in these groups, which are both its states and its results. */
  Vector sums(int call, int[] groups) {
    long[] values = new long[groups.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = cells[cell(groups[i], call)];
    }
    return new LongVector(values, null, values.length);
  }

  private int cell(int group, int call) {
    return PADDING + group * width + call;
  }

  private boolean ensureGroups(int groupCount) {
    if (!canHold(groupCount)) {
      return false;
    }
    if (cell(groupCount, 0) > cells.length) {
      cells = Arrays.copyOf(cells, Capacity.grow(cells.length, cell(groupCount, 0)));
    }
    return true;
  }

  private boolean takeAddends(Vector[][] arguments, int count) {
    if (ones.length < count) {
      ones = new long[count];
      Arrays.fill(ones, 1);
    }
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
        }
      }
    }
    return true;
  }

  /** Whether no sum can overflow with the addends, in which case they are counted in. */
  private boolean makeRoom(int count) {
    long bits = 1;
    for (long[] values : addends) {
      bits |= values == ones ? 1 : LongVector.magnitudeBits(values, count);
    }
    if (bits >= (Long.MAX_VALUE - magnitude) / count) {
      return false;
    }
    magnitude += (bits + 1) * count;
    return true;
  }

  /** A loop this short has many more cache misses under way at once than one that adds. */
  private void prefetch(int[] groups, int from, int to) {
    long[] totals = cells;
    long loaded = 0;
    for (int row = from; row < to; row++) {
      loaded += totals[cell(groups[row], 0)];
    }
    prefetched = loaded;
  }

  private void addFour(int call, int[] groups, int from, int to) {
    long[] totals = cells;
    long[] first = addends[call];
    long[] second = addends[call + 1];
    long[] third = addends[call + 2];
    long[] fourth = addends[call + 3];
    for (int row = from; row < to; row++) {
      int cell = cell(groups[row], call);
      totals[cell] += first[row];
      totals[cell + 1] += second[row];
      totals[cell + 2] += third[row];
      totals[cell + 3] += fourth[row];
    }
  }

  private void addThree(int call, int[] groups, int from, int to) {
    long[] totals = cells;
    long[] first = addends[call];
    long[] second = addends[call + 1];
    long[] third = addends[call + 2];
    int base = cell(0, call);
    int step = width;
    for (int row = from; row < to; row++) {
      int cell = base + groups[row] * step;
      totals[cell] += first[row];
      totals[cell + 1] += second[row];
      totals[cell + 2] += third[row];
    }
  }

  private void addOne(int call, int[] groups, int from, int to) {
    long[] values = addends[call];
    long[] totals = cells;
    for (int row = from; row < to; row++) {
      totals[cell(groups[row], call)] += values[row];
    }
  }
}
