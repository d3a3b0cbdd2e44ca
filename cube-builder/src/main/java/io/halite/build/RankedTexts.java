package io.halite.build;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.List;
import java.util.Map;

/**
 * The dimensions that are text of a lookup in memory. A build groups, spills and sorts their ranks
 * among the lookup's texts, and only what writes the rows out sees the texts again.
 *
 * @param byDimension by id, the texts in order, and then NULL
 */
record RankedTexts(Map<Integer, ObjectVector> byDimension) {
  static final RankedTexts NONE = new RankedTexts(Map.of());

  /** That in which a dimension's values are held. */
  DataType typeOf(int dimension, DataType declared) {
    return byDimension.containsKey(dimension) ? DataType.INTEGER : declared;
  }

  /** Puts texts in place of ranks, in rows that start with these dimensions. */
  Batch decode(List<Integer> dimensions, Batch rows) {
    Vector[] columns = rows.columns().clone();
    for (int i = 0; i < dimensions.size(); i++) {
      ObjectVector texts = byDimension.get(dimensions.get(i));
      if (texts != null) {
        columns[i] = new DictionaryVector(narrow(columns[i]), texts, rows.size());
      }
    }
    return new Batch(columns, rows.size());
  }

  private static int[] narrow(Vector ranks) {
    int[] codes = new int[ranks.size()];
    if (ranks instanceof DictionaryVector coded) {
      long[] ofEntry = ((LongVector) coded.dictionary()).values();
      int[] entries = coded.codes();
      for (int row = 0; row < codes.length; row++) {
        codes[row] = (int) ofEntry[entries[row]];
      }
      return codes;
    }
    long[] wide = ((LongVector) ranks.flatten()).values();
    for (int row = 0; row < codes.length; row++) {
      codes[row] = (int) wide[row];
    }
    return codes;
  }
}
