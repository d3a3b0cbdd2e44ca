package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/** Operations on NULL flags, which are absent where no value is NULL. */
public final class Nulls {
  private Nulls() {}

  public static boolean @Nullable [] gather(boolean @Nullable [] nulls, int[] rows, int count) {
    if (nulls == null) {
      return null;
    }
    boolean[] gathered = new boolean[count];
    boolean any = false;
    for (int i = 0; i < count; i++) {
      boolean isNull = nulls[rows[i]];
      gathered[i] = isNull;
      any |= isNull;
    }
    return any ? gathered : null;
  }

  /** NULL wherever either is. */
  public static boolean @Nullable [] either(
      boolean @Nullable [] left, boolean @Nullable [] right, int count) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    boolean[] nulls = new boolean[count];
    for (int i = 0; i < count; i++) {
      nulls[i] = left[i] | right[i];
    }
    return nulls;
  }
}
