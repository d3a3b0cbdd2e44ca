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

  /** The flags of any kind of vector. */
  public static boolean @Nullable [] of(Vector vector) {
    if (vector instanceof LongVector longs) {
      return longs.nulls();
    }
    if (vector instanceof DoubleVector doubles) {
      return doubles.nulls();
    }
    if (vector instanceof TextVector texts) {
      return texts.nulls();
    }
    if (vector instanceof ListVector lists) {
      return lists.nulls();
    }
    if (vector instanceof StructVector structs) {
      return structs.nulls();
    }
    boolean[] nulls = null;
    for (int i = 0; i < vector.size(); i++) {
      if (vector.isNull(i)) {
        nulls = nulls == null ? new boolean[vector.size()] : nulls;
        nulls[i] = true;
      }
    }
    return nulls;
  }

  /** NULL wherever any of the vectors is. */
  public static boolean @Nullable [] any(Vector[] vectors, int count) {
    boolean[] nulls = null;
    for (Vector vector : vectors) {
      nulls = either(nulls, of(vector), count);
    }
    return nulls;
  }

  /** Flags for the positions {@code from} up to {@code to}: NULL unless present. */
  public static boolean @Nullable [] unless(boolean[] present, int from, int to) {
    boolean[] nulls = null;
    for (int i = from; i < to; i++) {
      if (!present[i]) {
        nulls = nulls == null ? new boolean[to - from] : nulls;
        nulls[i - from] = true;
      }
    }
    return nulls;
  }

  /** The rows that are not NULL. */
  public static Selection present(Vector vector) {
    return present(of(vector), vector.size());
  }

  public static Selection present(boolean @Nullable [] nulls, int count) {
    if (nulls == null) {
      return Selection.all(count);
    }
    int[] rows = new int[count];
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = i;
      kept += nulls[i] ? 0 : 1;
    }
    return Selection.of(rows, kept, count);
  }
}
