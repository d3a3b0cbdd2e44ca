package io.halite.storage.parquet;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;

/**
 * A page with NULLs, which stores values only for the other rows.
 *
 * @param ranks how many values come before each row, and lastly how many there are
 */
record NullableValues(int[] ranks, PageValues present) implements PageValues {
  /** {@code levels} are 1 where a row has a value. */
  static int[] ranks(int[] levels) {
    int[] ranks = new int[levels.length + 1];
    for (int i = 0; i < levels.length; i++) {
      ranks[i + 1] = ranks[i] + levels[i];
    }
    return ranks;
  }

  @Override
  public Vector read(int first, Selection rows) {
    int count = rows.count();
    boolean[] nulls = new boolean[count];
    int[] positions = new int[count];
    int found = 0;
    for (int i = 0; i < count; i++) {
      int row = first + rows.row(i);
      int level = ranks[row + 1] - ranks[row];
      nulls[i] = level == 0;
      positions[found] = ranks[row] - ranks[first];
      found += level;
    }
    Selection stored = rows.rows() == null ? Selection.all(found) : new Selection(positions, found);
    Vector values = present.read(ranks[first], stored);
    return found == count ? values : spread(values, nulls);
  }

  /** Puts the values at the positions that are not NULL. A dictionary's last entry is NULL. */
  static Vector spread(Vector values, boolean[] nulls) {
    int count = nulls.length;
    int next = 0;
    if (values instanceof DictionaryVector coded) {
      int[] codes = new int[count];
      int absent = coded.dictionary().size() - 1;
      for (int i = 0; i < count; i++) {
        codes[i] = nulls[i] ? absent : coded.codes()[next++];
      }
      return new DictionaryVector(codes, coded.dictionary(), count);
    }
    if (values instanceof LongVector longs) {
      long[] spread = new long[count];
      for (int i = 0; i < count; i++) {
        spread[i] = nulls[i] ? 0 : longs.values()[next++];
      }
      return new LongVector(spread, nulls, count);
    }
    if (values instanceof DoubleVector doubles) {
      double[] spread = new double[count];
      for (int i = 0; i < count; i++) {
        spread[i] = nulls[i] ? 0 : doubles.values()[next++];
      }
      return new DoubleVector(spread, nulls, count);
    }
    Object[] spread = new Object[count];
    for (int i = 0; i < count; i++) {
      if (!nulls[i]) {
        spread[i] = values.get(next++);
      }
    }
    return new ObjectVector(spread, count);
  }
}
