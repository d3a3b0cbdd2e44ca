package io.halite.model;

import io.halite.type.DataType;
import java.util.List;

/**
 * Gives meaning to SQL text within one definition's tables and computed columns. Bad text raises a
 * HaliteException, to which the compiler adds the place.
 */
public interface ExpressionResolver {
  /**
   * An expression that has been understood.
   *
   * @param key equal for all spellings of one expression; never stored
   * @param sql text that resolves to this key, and for a measure to nothing else
   * @param type a dimension's type, or the type of a measure's state
   */
  record Resolved(Object key, String sql, DataType type) {}

  Resolved dimension(String sql);

  /** What must be stored to answer an aggregate: SUM(x) and COUNT(x) for AVG(x). */
  List<Resolved> measure(String sql);
}
