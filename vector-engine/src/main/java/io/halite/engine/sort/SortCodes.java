package io.halite.engine.sort;

import io.halite.engine.hash.ValueIndex;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.OrderedBits;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.Arrays;

/** Stands longs in for values of any type. */
public final class SortCodes {
  private SortCodes() {}

  /** Longs that are ordered, equal and NULL as the values are. */
  public static LongVector of(Vector values) {
    if (values instanceof DictionaryVector coded
        && coded.dictionary().size() <= 2L * coded.size()) {
      return of(coded.dictionary()).gather(coded.codes(), coded.size());
    }
    Vector flat = values.flatten();
    if (flat instanceof DoubleVector doubles) {
      long[] codes = new long[flat.size()];
      for (int i = 0; i < codes.length; i++) {
        codes[i] = OrderedBits.of(doubles.values()[i] + 0.0);
      }
      return new LongVector(codes, doubles.nulls(), codes.length);
    }
    return flat instanceof ObjectVector objects ? rank(objects) : (LongVector) flat;
  }

  /** Sets the flag of each row whose value differs from the one before. */
  public static void markChanges(Vector column, boolean[] changes) {
    LongVector codes = of(column);
    long[] values = codes.values();
    for (int row = 1; row < changes.length; row++) {
      boolean isNull = codes.isNull(row);
      changes[row] |=
          isNull != codes.isNull(row - 1) || (!isNull && values[row] != values[row - 1]);
    }
  }

  /** Compares only the distinct values. */
  private static LongVector rank(ObjectVector values) {
    // Any type whose values are boxed would do.
    ValueIndex index = new ValueIndex(DataType.VARCHAR, 0);
    int[] ids = new int[values.size()];
    index.add(values, ids);
    Object[] distinct = ((ObjectVector) index.values()).values();
    Integer[] order = new Integer[index.size()];
    Arrays.setAll(order, id -> id);
    Arrays.sort(order, (a, b) -> Values.compare(distinct[a], distinct[b]));
    long[] ranks = new long[order.length];
    for (int rank = 0; rank < order.length; rank++) {
      ranks[order[rank]] = rank;
    }
    boolean[] nulls = null;
    if (index.nullId() >= 0) {
      nulls = new boolean[ranks.length];
      nulls[index.nullId()] = true;
    }
    return new LongVector(ranks, nulls, ranks.length).gather(ids, ids.length);
  }
}
