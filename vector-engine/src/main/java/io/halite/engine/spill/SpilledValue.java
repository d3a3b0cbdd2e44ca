package io.halite.engine.spill;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;

/**
 * A boxed value that stands for rows in the statement's spill file. It has no stored form, so a
 * batch that holds one stays in memory.
 */
public record SpilledValue(Rows rows) {
  static boolean isIn(Batch batch) {
    for (Vector column : batch.columns()) {
      Vector stored = column instanceof DictionaryVector coded ? coded.dictionary() : column;
      if ((stored instanceof ObjectVector || stored instanceof ConstantVector) && isIn(column)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isIn(Vector column) {
    for (int row = 0; row < column.size(); row++) {
      Object value = column.get(row);
      // It never stands for text, so one string clears a column.
      if (value instanceof SpilledValue || value instanceof String) {
        return value instanceof SpilledValue;
      }
    }
    return false;
  }
}
