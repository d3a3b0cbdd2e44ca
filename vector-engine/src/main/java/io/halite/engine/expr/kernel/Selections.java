package io.halite.engine.expr.kernel;

import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;

/** Picks rows without a branch: each is written, and the count moves on only if it passes. */
public final class Selections {
  private Selections() {}

  /** The rows at which a BOOLEAN vector is true. */
  public static Selection whereTrue(Vector flags) {
    int size = flags.size();
    if (flags instanceof ConstantVector constant) {
      boolean holds = whereTrue(constant.value().gather(new int[1], 1)).count() == 1;
      return holds ? Selection.all(size) : Selection.of(new int[0], 0, size);
    }
    int[] rows = new int[size];
    int count = 0;
    if (flags instanceof DictionaryVector coded) {
      LongVector entries = (LongVector) coded.dictionary();
      long[] values = entries.values();
      boolean[] nulls = entries.nulls();
      int[] codes = coded.codes();
      for (int row = 0; row < size; row++) {
        rows[count] = row;
        count += (int) values[codes[row]] & (nulls != null && nulls[codes[row]] ? 0 : 1);
      }
    } else {
      LongVector flat = (LongVector) flags;
      long[] values = flat.values();
      boolean[] nulls = flat.nulls();
      for (int row = 0; row < size; row++) {
        rows[count] = row;
        count += (int) values[row] & (nulls != null && nulls[row] ? 0 : 1);
      }
    }
    return Selection.of(rows, count, size);
  }

  /** The rows from {@code low} to {@code high}, which is no lower, both included. */
  public static Selection between(LongVector vector, long low, long high) {
    int size = vector.size();
    long[] values = vector.values();
    boolean[] nulls = vector.nulls();
    int first = 0;
    if (low == high) {
      // In a lookup nearly every batch has no match, and this branch is then free.
      while (first < size && values[first] != low) {
        first++;
      }
    }
    int[] rows = new int[size - first];
    int count = 0;
    long span = high - low;
    for (int row = first; row < size; row++) {
      long offset = values[row] - low;
      // The borrow out of span - offset, taken as unsigned.
      int outside = (int) (((~span & offset) | (~(span ^ offset) & (span - offset))) >>> 63);
      rows[count] = row;
      count += ~outside & (nulls != null && nulls[row] ? 0 : 1);
    }
    return Selection.of(rows, count, size);
  }

  /** The rows below {@code size} that are not selected. */
  public static Selection complement(Selection selection, int size) {
    if (selection.count() == 0) {
      return Selection.all(size);
    }
    byte[] taken = new byte[size];
    for (int i = 0; i < selection.count(); i++) {
      taken[selection.row(i)] = 1;
    }
    int[] rows = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      rows[count] = row;
      count += 1 - taken[row];
    }
    return new Selection(rows, count);
  }

  /** 1 where the vector is NULL and 0 elsewhere, or the reverse. */
  public static LongVector nullFlags(Vector vector, boolean reversed) {
    long[] flags = new long[vector.size()];
    for (int row = 0; row < flags.length; row++) {
      flags[row] = vector.isNull(row) == reversed ? 0 : 1;
    }
    return new LongVector(flags, null, flags.length);
  }
}
