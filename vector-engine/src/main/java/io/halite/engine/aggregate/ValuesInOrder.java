package io.halite.engine.aggregate;

import io.halite.engine.sort.SortKey;
import java.util.List;

/**
 * A function that only puts its first argument's values in order, less NULL if it {@link
 * #ignoresNulls}. What reads its result also takes a list of those values, or NULL for none.
 */
public interface ValuesInOrder extends AggregateFunction {
  /** Of its arguments. Values that tie are in their own order. */
  List<SortKey> order();
}
