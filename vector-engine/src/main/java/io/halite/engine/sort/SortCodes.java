package io.halite.engine.sort;

import io.halite.engine.hash.ValueIndex;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.OrderedBits;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;

/** Stands longs in for values of any type. */
public final class SortCodes {
  private SortCodes() {}

  /** Boxed values are ranked, so their codes mean nothing beside another batch's. */
  public static boolean holdAcrossBatches(DataType type) {
    return !type.isWide() && type.kind().representation() != Representation.OBJECT;
  }

  /** For a type whose codes hold across batches. The one given to NULL may be a value's too. */
  public static long[] withoutNulls(Vector values, boolean descending, long ofNull) {
    LongVector own = of(values.flatten(), Slices.ONE);
    long flip = descending ? -1 : 0;
    long[] codes = new long[own.size()];
    for (int row = 0; row < codes.length; row++) {
      codes[row] = own.isNull(row) ? ofNull : own.values()[row] ^ flip;
    }
    return codes;
  }

  /** Longs that are ordered, equal and NULL as the values are. */
  static LongVector of(Vector values, Slices slices) {
    if (values instanceof DictionaryVector coded && coded.isSorted()) {
      return ownCodes(coded);
    }
    if (values instanceof DictionaryVector coded
        && coded.dictionary().size() <= 2L * coded.size()) {
      return of(coded.dictionary(), slices).gather(coded.codes(), coded.size());
    }
    Vector flat = values.flatten();
    if (flat instanceof ObjectVector objects && objects.ascending() && flat.size() > 0) {
      return ownCodes(new DictionaryVector(Selection.range(0, flat.size()), flat, flat.size()));
    }
    if (flat instanceof DoubleVector doubles) {
      long[] codes = new long[flat.size()];
      for (int i = 0; i < codes.length; i++) {
        codes[i] = OrderedBits.of(doubles.values()[i] + 0.0);
      }
      return new LongVector(codes, doubles.nulls(), codes.length);
    }
    return flat instanceof ObjectVector objects ? rank(objects, slices) : (LongVector) flat;
  }

  private static LongVector ownCodes(DictionaryVector sorted) {
    int[] codes = sorted.codes();
    int last = sorted.dictionary().size() - 1;
    long[] wide = new long[sorted.size()];
    boolean[] nulls = sorted.dictionary().isNull(last) ? new boolean[wide.length] : null;
    for (int row = 0; row < wide.length; row++) {
      wide[row] = codes[row];
      if (nulls != null) {
        nulls[row] = codes[row] == last;
      }
    }
    return new LongVector(wide, nulls, wide.length);
  }

  /** Sets the flag of each row whose value differs from the one before. */
  public static void markChanges(Vector column, boolean[] changes) {
    LongVector codes = of(column, Slices.ONE);
    long[] values = codes.values();
    for (int row = 1; row < changes.length; row++) {
      boolean isNull = codes.isNull(row);
      changes[row] |=
          isNull != codes.isNull(row - 1) || (!isNull && values[row] != values[row - 1]);
    }
  }

  /** Compares only the distinct values. */
  private static LongVector rank(ObjectVector values, Slices slices) {
    ValueIndex index = ValueIndex.ofBoxed();
    int[] ids = new int[values.size()];
    index.add(values, ids);
    int[] order = TextOrder.of((ObjectVector) index.values(), slices);
    long[] ranks = new long[order.length];
    for (int rank = 0; rank < order.length; rank++) {
      ranks[order[rank]] = rank;
    }
    boolean[] nulls = null;
    if (index.nullId() >= 0) {
      nulls = new boolean[ranks.length];
      nulls[index.nullId()] = true;
    }
    return new LongVector(ranks, nulls, ranks.length).gather(ids, ids.length);
  }
}
