package io.halite.build;

import com.google.common.base.Verify;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.exec.SmallerBatches;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.hash.TupleIndex;
import io.halite.engine.sort.Ranks;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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

  /** For each column of text. */
  private final @Nullable Ranked[] ranked;

  /**
   * A column's texts as numbers that are ordered as they are.
   *
   * @param entries the dictionary that the column's rows have
   * @param ranks of each entry
   * @param texts by rank, and then NULL
   */
  record Ranked(Vector entries, LongVector ranks, ObjectVector texts) {
    @SuppressWarnings("ReferenceEquality") // Codes mean nothing under another dictionary.
    Vector ranksOf(DictionaryVector rows) {
      Verify.verify(rows.dictionary() == entries);
      return new DictionaryVector(rows.codes(), ranks, rows.size());
    }
  }

  /**
   * One column's codes by row, as {@link Family#codes}, and its flat values by code. Texts ascend,
   * and end in NULL even if no row has it.
   */
  private record Numbered(int[] codes, int count, Vector values) {}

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

  CarriedColumns(List<DataType> types, List<Batch> rows, Execution execution) {
    Numbered[] numbered = new Numbered[types.size()];
    Parallel.run(
        execution, numbered.length, i -> numbered[i] = number(types.get(i), rows, i, execution));
    List<Family> alone = new ArrayList<>();
    for (Numbered column : numbered) {
      alone.add(new Family(alone.size(), column.codes, column.count));
    }
    alone.sort(Comparator.comparingInt(family -> -family.count));
    for (Family next : alone) {
      if (!isAdopted(next)) {
        families.add(next);
      }
    }
    values = new Vector[types.size()];
    ranked = new Ranked[types.size()];
    for (Family family : families) {
      int[] examples = family.close();
      for (int column : family.columns) {
        carry(column, types.get(column), numbered[column], examples);
      }
    }
  }

  /** Given a row that has each of its family's codes. */
  private void carry(int column, DataType type, Numbered numbered, int[] examples) {
    int[] own = new Selection(examples, examples.length).pick(numbered.codes);
    VectorBuilder built = new VectorBuilder(type, own.length + 1);
    built.addAll(numbered.values.gather(own, own.length));
    built.add(null);
    values[column] = built.build();
    if (type.kind() == TypeKind.VARCHAR) {
      ObjectVector texts = (ObjectVector) numbered.values;
      long[] ranks = new long[own.length + 1];
      Arrays.setAll(ranks, code -> code < own.length ? own[code] : texts.size() - 1);
      ranked[column] = new Ranked(values[column], new LongVector(ranks, null, ranks.length), texts);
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

  private static Numbered number(DataType type, List<Batch> rows, int column, Execution execution) {
    int size = Batches.rowCount(rows);
    int[] codes = Selection.range(0, size + 1);
    // Grouping takes -0.0 for 0.0, which an expression could tell apart.
    if (type.isFloating() || !type.members().isEmpty()) {
      return new Numbered(codes, size, Batches.values(type, rows, column, size).build());
    }
    GroupIndex index = new GroupIndex(List.of(type));
    SmallerBatches.number(
        rows,
        (batch, ids) -> index.add(new Vector[] {batch.column(column)}, ids.length, ids),
        codes);
    Vector distinct =
        size == 0 ? VectorBuilder.of(type, List.of()) : index.keys(0, index.size())[0].flatten();
    return type.kind() == TypeKind.VARCHAR
        ? inOrder((ObjectVector) distinct, codes, execution)
        : new Numbered(codes, distinct.size(), distinct);
  }

  /** Numbers texts again, by their order. */
  private static Numbered inOrder(ObjectVector distinct, int[] codes, Execution execution) {
    int count = distinct.size();
    Ranks ranks = Ranks.ofDistinct(distinct, execution);
    int[] ofCode = ranks.ofRow();
    for (int row = 0; row < codes.length - 1; row++) {
      codes[row] = ofCode[codes[row]];
    }
    ObjectVector sorted = distinct.gather(ranks.examples(), count);
    int size = count > 0 && sorted.isNull(count - 1) ? count : count + 1;
    return new Numbered(
        codes, count, new ObjectVector(Arrays.copyOf(sorted.values(), size), size, true));
  }

  /** Of a column of text. */
  Ranked ranked(int column) {
    return Objects.requireNonNull(ranked[column]);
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
