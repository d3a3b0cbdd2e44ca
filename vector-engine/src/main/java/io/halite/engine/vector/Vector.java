package io.halite.engine.vector;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column in a batch. The plan knows their SQL type. Arrays may be longer than
 * {@link #size}, and what they hold at a NULL position is arbitrary.
 *
 * <p>A wide DECIMAL is a {@link LongVector} in any batch whose values fit in one, and otherwise an
 * {@link ObjectVector}. Nested values are a {@link ListVector} or a {@link StructVector} until they
 * are flattened, which boxes them. Likewise, text that a file had plain is a {@link TextVector}.
 */
public sealed interface Vector extends Serializable
    permits LongVector,
        DoubleVector,
        ObjectVector,
        DictionaryVector,
        ConstantVector,
        ListVector,
        StructVector,
        TextVector {
  int size();

  boolean isNull(int row);

  /** The boxed value, in the form that {@link io.halite.type.TypeKind} gives. */
  @Nullable Object get(int row);

  /**
   * The values at the first {@code count} of {@code rows}, which may repeat and be in any order.
   */
  Vector gather(int[] rows, int count);

  /** The values {@code from} up to {@code to}. */
  default Vector slice(int from, int to) {
    return gather(Selection.range(from, to), to - from);
  }

  /** The same values as a long, double or object vector. */
  Vector flatten();

  default Vector select(Selection selection) {
    int[] rows = selection.rows();
    return rows == null ? this : gather(rows, selection.count());
  }
}
