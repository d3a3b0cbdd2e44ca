package io.halite.engine.expr.kernel;

import io.halite.engine.expr.kernel.Kernels.ValueFunction;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * A costly function of one argument with few distinct values, such as a date, whose results are
 * longs or NULL. Recent results are kept in a table with one place for each argument.
 */
public final class RememberingKernel implements Kernel {
  private static final int MOST_PLACES = 1 << 14;

  /** No function here gives it. */
  private static final long NULL = Long.MIN_VALUE;

  private final ValueFunction function;
  private final Map<Object, Long> byObject = new HashMap<>();

  /** Arguments at even positions, each with its result after it. */
  private long[] table = {};

  private long rowsSeen;

  /** The function must not fail on any argument. */
  public RememberingKernel(ValueFunction function) {
    this.function = function;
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
      if (byObject.size() > MOST_PLACES) {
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
    grow(results.length);
    long[] entries = table;
    long[] values = input.values();
    int shift = Long.numberOfLeadingZeros(entries.length - 1);
    for (int row = 0; row < results.length; row++) {
      if (input.isNull(row)) {
        results[row] = NULL;
        continue;
      }
      long value = values[row];
      int place = (int) ((value * 0x9E3779B97F4A7C15L) >>> shift) & -2;
      if (entries[place] != value || value == NULL) {
        entries[place + 1] = compute(value);
        entries[place] = value;
      }
      results[row] = entries[place + 1];
    }
  }

  /** The table grows with the rows seen, so that a small query does not pay for it. */
  private void grow(int rows) {
    rowsSeen += rows;
    int length = 2 * Integer.highestOneBit((int) Math.min(MOST_PLACES, rowsSeen / 4 + 1));
    if (length > table.length) {
      table = new long[length];
      Arrays.fill(table, NULL);
    }
  }

  private long compute(Object value) {
    return function.apply(value) instanceof Long result ? result : NULL;
  }
}
