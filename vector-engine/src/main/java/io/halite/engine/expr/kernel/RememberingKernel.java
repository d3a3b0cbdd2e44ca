package io.halite.engine.expr.kernel;

import io.halite.engine.expr.kernel.Kernels.ValueFunction;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * A costly function of one argument with few distinct values, such as a date, whose results are
 * longs or NULL. Results are kept in a table that starts small, and starts afresh when it is full.
 */
public final class RememberingKernel implements Kernel {
  private static final int MOST_ENTRIES = 1 << 14;

  /** Three places in four stay free, so that most searches end at the first. */
  private static final int LONGS_PER_ENTRY = 8;

  /** Marks a NULL result and a free place. No function here gives it. */
  private static final long NULL = Long.MIN_VALUE;

  private final ValueFunction function;
  private final Map<Object, Long> byObject = new HashMap<>();

  /** Arguments at even positions, each with its result after it. */
  private long[] table = {};

  private int filled;

  /** The function must not fail on any argument. */
  public RememberingKernel(ValueFunction function) {
    this.function = function;
    restart(4 * LONGS_PER_ENTRY);
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    Vector input = arguments[0];
    long[] results = new long[size];
    if (input instanceof LongVector numbers) {
      lookUp(numbers, results);
    } else {
      for (int row = 0; row < size; row++) {
        Object value = input.get(row);
        results[row] = value == null ? NULL : byObject.computeIfAbsent(value, this::compute);
      }
      if (byObject.size() > MOST_ENTRIES) {
        byObject.clear();
      }
    }
    boolean[] nulls = null;
    for (int row = 0; row < size; row++) {
      if (results[row] == NULL) {
        nulls = nulls == null ? new boolean[size] : nulls;
        nulls[row] = true;
        results[row] = 0;
      }
    }
    return new LongVector(results, nulls, size);
  }

  private void lookUp(LongVector input, long[] results) {
    long[] values = input.values();
    for (int row = 0; row < results.length; row++) {
      results[row] = input.isNull(row) ? NULL : lookUp(values[row]);
    }
  }

  private long lookUp(long value) {
    long[] entries = table;
    int mask = entries.length - 2;
    int place = (int) ((value * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask)) & mask;
    for (; entries[place] != NULL; place = (place + 2) & mask) {
      if (entries[place] == value) {
        return entries[place + 1];
      }
    }
    long result = compute(value);
    entries[place] = value;
    entries[place + 1] = result;
    if (++filled > entries.length / LONGS_PER_ENTRY) {
      restart(Math.min(entries.length * 4, MOST_ENTRIES * LONGS_PER_ENTRY));
    }
    return result;
  }

  private void restart(int length) {
    table = new long[length];
    Arrays.fill(table, NULL);
    filled = 0;
  }

  private long compute(Object value) {
    return function.apply(value) instanceof Long result ? result : NULL;
  }
}
