package io.halite.engine.expr.kernel;

import io.halite.engine.hash.ValueIndex;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Membership of its arguments in a list of tuples that have no NULL. A row with a NULL gives NULL
 * if its other fields match some tuple, and is otherwise false.
 */
public final class TupleSetKernel implements Kernel {
  private static final int SLOTS_PER_ROW = 16;

  private final List<ValueIndex> fields = new ArrayList<>();
  private final int[][] tuples;

  /** By the fields that are NULL, as bits: numbers for ever longer prefixes of the other fields. */
  private final Map<Long, List<ValueIndex>> prefixes = new HashMap<>();

  /** {@code values} has, for each of up to 64 fields, that field of every tuple. */
  public TupleSetKernel(List<DataType> types, List<List<Object>> values) {
    tuples = new int[types.size()][values.get(0).size()];
    for (int field = 0; field < tuples.length; field++) {
      fields.add(new ValueIndex(types.get(field), SLOTS_PER_ROW));
      fields.get(field).add(VectorBuilder.of(types.get(field), values.get(field)), tuples[field]);
    }
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    int[][] ids = new int[tuples.length][size];
    long[] missing = new long[size];
    for (int field = 0; field < ids.length; field++) {
      Vector values = arguments[field].flatten();
      fields.get(field).find(values, false, ids[field]);
      for (int row = 0; row < size; row++) {
        missing[row] |= ids[field][row] < 0 && values.isNull(row) ? 1L << field : 0;
      }
    }
    int[] found = number(ids, 0, prefixes(0), false);
    long[] results = new long[size];
    boolean[] nulls = null;
    Map<Long, int[]> partial = new HashMap<>();
    for (int row = 0; row < size; row++) {
      results[row] = found[row] < 0 ? 0 : 1;
      if (missing[row] != 0) {
        int[] matches =
            partial.computeIfAbsent(missing[row], mask -> number(ids, mask, prefixes(mask), false));
        nulls = nulls == null ? new boolean[size] : nulls;
        nulls[row] = matches[row] >= 0;
      }
    }
    return new LongVector(results, nulls, size);
  }

  private List<ValueIndex> prefixes(long skipped) {
    return prefixes.computeIfAbsent(
        skipped,
        absent -> {
          List<ValueIndex> levels = new ArrayList<>();
          fields.forEach(field -> levels.add(new ValueIndex(DataType.BIGINT, SLOTS_PER_ROW)));
          number(tuples, skipped, levels, true);
          return levels;
        });
  }

  /** A number for each row's fields less those skipped, or -1 if no tuple has them. */
  private int[] number(int[][] ids, long skipped, List<ValueIndex> levels, boolean adding) {
    int[] numbers = new int[ids[0].length];
    long[] pairs = new long[numbers.length];
    for (int field = 0; field < ids.length; field++) {
      if ((skipped >> field & 1) != 0) {
        continue;
      }
      long count = fields.get(field).size();
      for (int row = 0; row < pairs.length; row++) {
        int id = ids[field][row];
        pairs[row] = (numbers[row] | id) < 0 ? -1 : numbers[row] * count + id;
      }
      Vector keys = new LongVector(pairs, null, pairs.length);
      if (adding) {
        levels.get(field).add(keys, numbers);
      } else {
        levels.get(field).find(keys, false, numbers);
      }
    }
    return numbers;
  }
}
