package io.halite.storage.parquet;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;

/** A page stores no value for a NULL, so the values that it does store must be moved apart. */
final class NullableValues {
  private NullableValues() {}

  /** Puts the values at the positions that are not NULL. A dictionary's last entry is NULL. */
  static Vector spread(Vector values, boolean[] nulls, int count) {
    // The loops end with the last value, and so may load one for a NULL instead of branching.
    int stored = values.size();
    int next = 0;
    if (values instanceof DictionaryVector coded) {
      int[] from = coded.codes();
      int[] codes = new int[count];
      int absent = coded.dictionary().size() - 1;
      int i = 0;
      for (; next < stored; i++) {
        int isNull = nulls[i] ? 1 : 0;
        codes[i] = (from[next] & (isNull - 1)) | (absent & -isNull);
        next += 1 - isNull;
      }
      Arrays.fill(codes, i, count, absent);
      return new DictionaryVector(codes, coded.dictionary(), count);
    }
    if (values instanceof TextVector texts) {
      return texts.spread(nulls, count);
    }
    if (values instanceof LongVector longs) {
      long[] from = longs.values();
      long[] spread = new long[count];
      for (int i = 0; next < stored; i++) {
        int isNull = nulls[i] ? 1 : 0;
        spread[i] = from[next] & (isNull - 1);
        next += 1 - isNull;
      }
      return new LongVector(spread, nulls, count);
    }
    if (values instanceof DoubleVector doubles) {
      double[] from = doubles.values();
      double[] spread = new double[count];
      for (int i = 0; next < stored; i++) {
        spread[i] = from[next];
        next += nulls[i] ? 0 : 1;
      }
      return new DoubleVector(spread, nulls, count);
    }
    Object[] spread = new Object[count];
    for (int i = 0; next < stored; i++) {
      if (!nulls[i]) {
        spread[i] = values.get(next++);
      }
    }
    return new ObjectVector(spread, count);
  }
}
