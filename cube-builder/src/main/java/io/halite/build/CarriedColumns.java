package io.halite.build;

import io.halite.engine.hash.GroupIndex;
import io.halite.engine.hash.TupleIndex;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The columns of a lookup that later steps need, as codes over their distinct combinations. A
 * million parts may have a thousand brands, and then every aggregation of every segment works on a
 * thousand entries. Columns share their codes if they form a hierarchy, or have few combinations.
 */
final class CarriedColumns {
  private static final int FEW_COMBINATIONS = 1 << 12;
  private static final int SLOTS_PER_ROW = 8;
  private static final int STEP = 1 << 12;

  private final List<Family> families = new ArrayList<>();

  /** Each column's value for each code of its family, and then the NULL of an unmatched row. */
  private final Vector[] values;

  /** Columns with one array of codes. */
  private static final class Family {
    final List<Integer> columns = new ArrayList<>();

    /** By lookup row; the row after the last stands for no match. */
    int[] codes;

    int count;

    /** The same in half the room, which the processor's caches hold better, if they fit. */
    char[] narrow = {};

    Family(int column, int[] codes, int count) {
      columns.add(column);
      this.codes = codes;
      this.count = count;
    }

    /** Takes in a family that has no more codes, unless the two would have many more together. */
    boolean tryAdopt(Family other) {
      TupleIndex pairs = new TupleIndex(2, SLOTS_PER_ROW);
      int[] cardinalities = {count, other.count};
      int[] combined = new int[codes.length];
      int[] step = new int[Math.min(STEP, codes.length)];
      for (int from = 0; from < codes.length - 1; from += STEP) {
        int to = Math.min(codes.length - 1, from + STEP);
        int[][] both = {
          Arrays.copyOfRange(codes, from, to), Arrays.copyOfRange(other.codes, from, to)
        };
        pairs.add(both, cardinalities, to - from, step);
        if (pairs.size() > Math.max(FEW_COMBINATIONS, count + count / 8)) {
          return false;
        }
        System.arraycopy(step, 0, combined, from, to - from);
      }
      columns.addAll(other.columns);
      codes = combined;
      count = pairs.size();
      return true;
    }

    /** Ends the adopting, and gives a row that has each code. */
    int[] close() {
      int[] rows = new int[count];
      for (int row = 0; row < codes.length - 1; row++) {
        rows[codes[row]] = row;
      }
      codes[codes.length - 1] = count;
      if (count <= Character.MAX_VALUE) {
        narrow = new char[codes.length];
        for (int row = 0; row < narrow.length; row++) {
          narrow[row] = (char) codes[row];
        }
        codes = new int[0];
      }
      return rows;
    }

    int[] codesOf(int[] lookupRows, int size) {
      char[] from = narrow;
      if (from.length == 0) {
        return new Selection(lookupRows, size).pick(codes);
      }
      int[] picked = new int[size];
      for (int i = 0; i < size; i++) {
        picked[i] = from[lookupRows[i]];
      }
      return picked;
    }
  }

  CarriedColumns(List<DataType> types, Batch rows) {
    List<Family> alone = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      alone.add(number(column, types.get(column), rows));
    }
    alone.sort(Comparator.comparingInt(family -> -family.count));
    for (Family next : alone) {
      if (!isAdopted(next)) {
        families.add(next);
      }
    }
    values = new Vector[types.size()];
    for (Family family : families) {
      int[] examples = family.close();
      for (int column : family.columns) {
        VectorBuilder built = new VectorBuilder(types.get(column), family.count + 1);
        built.addAll(rows.column(column).gather(examples, examples.length));
        built.add(null);
        values[column] = built.build();
      }
    }
  }

  /** The family with the fewest codes is asked first, since a unique column would take any. */
  private boolean isAdopted(Family next) {
    for (int i = families.size() - 1; i >= 0; i--) {
      if (families.get(i).tryAdopt(next)) {
        return true;
      }
    }
    return false;
  }

  private static Family number(int column, DataType type, Batch rows) {
    int[] codes = Selection.range(0, rows.size() + 1);
    // Grouping takes -0.0 for 0.0, which an expression could tell apart.
    if (type.isFloating() || !type.members().isEmpty()) {
      return new Family(column, codes, rows.size());
    }
    GroupIndex index = new GroupIndex(List.of(type));
    Batch all = rows.project(new int[] {column});
    int[] step = new int[Math.min(rows.size(), STEP)];
    for (int from = 0; from < rows.size(); from += STEP) {
      Batch part = all.slice(from, Math.min(rows.size(), from + STEP));
      index.add(part.columns(), part.size(), step);
      System.arraycopy(step, 0, codes, from, part.size());
    }
    return new Family(column, codes, index.size());
  }

  int width() {
    return values.length;
  }

  /** Puts the columns of these lookup rows into {@code target}, from {@code offset} on. */
  void fill(int[] lookupRows, int size, Vector[] target, int offset) {
    for (Family family : families) {
      int[] codes = family.codesOf(lookupRows, size);
      for (int column : family.columns) {
        target[offset + column] = new DictionaryVector(codes, values[column], size);
      }
    }
  }
}
