package io.halite.engine.aggregate;

import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.OrderedBits;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * MIN or MAX of longs or doubles, always as a minimum of longs. Of the two zeros the negative is
 * lower here, so that the order of rows cannot show in the result.
 */
final class NumberExtreme implements Accumulator {
  private final Extreme function;

  /** Inverting every bit reverses the order. */
  private final long flip;

  private long[] lowest = {};
  private boolean[] seen = {};

  /** Takes the batches that hold decimals past a long. */
  private @Nullable BoxedExtreme wide;

  NumberExtreme(Extreme function) {
    this.function = function;
    flip = function.isMax() ? -1 : 0;
  }

  @Override
  public void ensureGroups(int groupCount) {
    int length = lowest.length;
    if (groupCount > length) {
      lowest = Arrays.copyOf(lowest, Capacity.grow(length, groupCount));
      Arrays.fill(lowest, length, lowest.length, Long.MAX_VALUE);
      seen = Arrays.copyOf(seen, lowest.length);
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    merge(arguments[0], groups, count);
  }

  @Override
  public void addUngrouped(Vector[] arguments, int count) {
    Vector flat = arguments[0].flatten();
    if (flat instanceof ObjectVector) {
      merge(flat, new int[count], count);
      return;
    }
    Vector present = flat.select(Nulls.present(flat));
    long[] values = ordered(present);
    int size = present.size();
    long best = lowest[0];
    for (int i = 0; i < size; i++) {
      best = Math.min(best, values[i] ^ flip);
    }
    lowest[0] = best;
    seen[0] |= size > 0;
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    Vector flat = states.flatten();
    if (flat instanceof ObjectVector) {
      wide = wide == null ? new BoxedExtreme(function) : wide;
      wide.ensureGroups(lowest.length);
      wide.merge(flat, groups, count);
      return;
    }
    long[] values = ordered(flat);
    boolean[] nulls = Nulls.of(flat);
    long[] best = lowest;
    for (int i = 0; i < count; i++) {
      long value = values[i] ^ flip;
      if (value <= best[groups[i]] && (nulls == null || !nulls[i])) {
        best[groups[i]] = value;
        seen[groups[i]] = true;
      }
    }
  }

  private static long[] ordered(Vector flat) {
    if (flat instanceof LongVector longs) {
      return longs.values();
    }
    double[] doubles = ((DoubleVector) flat).values();
    long[] values = new long[flat.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = OrderedBits.of(doubles[i]);
    }
    return values;
  }

  @Override
  public Vector states(int from, int to) {
    int count = to - from;
    boolean[] nulls = Nulls.unless(seen, from, to);
    if (function.type().isFloating()) {
      double[] doubles = new double[count];
      Arrays.setAll(doubles, i -> OrderedBits.toDouble(lowest[from + i] ^ flip));
      return new DoubleVector(doubles, nulls, count);
    }
    long[] longs = new long[count];
    for (int i = 0; i < count; i++) {
      longs[i] = lowest[from + i] ^ flip;
    }
    Vector narrow = new LongVector(longs, nulls, count);
    if (wide == null) {
      return narrow;
    }
    int[] groups = new int[count];
    Arrays.setAll(groups, i -> from + i);
    wide.ensureGroups(lowest.length);
    wide.merge(narrow, groups, count);
    return wide.states(from, to);
  }

  @Override
  public Vector results(int from, int to) {
    return states(from, to);
  }
}
