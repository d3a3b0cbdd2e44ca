package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/** The first {@code count} of {@code rows}, which ascend; every row if {@code rows} is absent. */
public record Selection(int @Nullable [] rows, int count) {
  public static Selection all(int count) {
    return new Selection(null, count);
  }

  /** Some rows out of {@code total}, in the cheaper form if they turn out to be all of them. */
  public static Selection of(int[] rows, int count, int total) {
    return count == total ? all(total) : new Selection(rows, count);
  }

  public int row(int position) {
    return rows == null ? position : rows[position];
  }

  /** The rows of this selection that are at the given positions within it. */
  public Selection narrow(Selection positions) {
    int[] kept = positions.rows;
    if (rows == null || kept == null) {
      return kept == null ? this : positions;
    }
    int[] narrowed = new int[positions.count];
    for (int i = 0; i < narrowed.length; i++) {
      narrowed[i] = rows[kept[i]];
    }
    return new Selection(narrowed, narrowed.length);
  }

  /** The numbers {@code from} up to {@code to}. */
  public static int[] range(int from, int to) {
    int[] numbers = new int[to - from];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = from + i;
    }
    return numbers;
  }

  /** The selected elements, in the same array if that is all of them. */
  public int[] pick(int[] values) {
    if (rows == null) {
      return values;
    }
    int[] picked = new int[count];
    for (int i = 0; i < count; i++) {
      picked[i] = values[rows[i]];
    }
    return picked;
  }
}
