package io.halite.engine.join;

import io.halite.engine.exec.SmallerBatches;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.hash.EntryMemo;
import io.halite.engine.hash.TupleIndex;
import io.halite.engine.hash.ValueIndex;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The build side's rows by key. Distinct keys are numbered; with no keys, every row has key 0. */
final class JoinTable {
  /** A lookup array is worth far more to a join, which probes it for every row of a fact table. */
  private static final int SLOTS_PER_ROW = 64;

  private final List<JoinKey> keys;
  private final ValueIndex[] values;

  /** Those that have been made, by key. */
  private final @Nullable KeySet[] sets;

  private final @Nullable TupleIndex tuples;
  private final int[] keyOfRow;
  private final boolean unique;

  /** Unless unique, key k's rows are those of {@code rows} from {@code starts[k]} to the next. */
  private int[] starts = {};

  private int[] rows = {};

  JoinTable(List<JoinKey> keys, List<Batch> build, int rowCount) {
    this.keys = keys;
    values = new ValueIndex[keys.size()];
    sets = new KeySet[values.length];
    int[][] codes = new int[values.length][rowCount];
    int[] cardinalities = new int[values.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = number(keys.get(i).build(), build, codes[i]);
      cardinalities[i] = values[i].size();
    }
    keyOfRow = values.length == 1 ? codes[0] : new int[rowCount];
    tuples = values.length > 1 ? new TupleIndex(values.length, SLOTS_PER_ROW) : null;
    if (tuples != null) {
      tuples.add(codes, cardinalities, rowCount, keyOfRow);
    }
    int keyCount = tuples != null ? tuples.size() : values.length == 1 ? cardinalities[0] : 1;
    // NULL is numbered last, out of its row's turn.
    unique = keyCount == rowCount && countsUp(keyOfRow);
    if (!unique) {
      listRows(keyCount);
    }
  }

  private static ValueIndex number(Expr key, List<Batch> build, int[] ids) {
    Evaluator evaluator = Evaluators.compile(key);
    ValueIndex index = new ValueIndex(key.type(), SLOTS_PER_ROW);
    if (isText(key)) {
      SmallerBatches.number(build, (rows, part) -> index.add(evaluator.evaluate(rows), part), ids);
      return index;
    }
    // Numbers get the best table if all are seen at once.
    VectorBuilder column = new VectorBuilder(key.type(), ids.length);
    for (Batch batch : build) {
      SmallerBatches.forEach(batch, rows -> column.addAll(evaluator.evaluate(rows)));
    }
    index.add(column.build(), ids);
    return index;
  }

  static boolean isText(Expr key) {
    return key.type().kind() == TypeKind.VARCHAR;
  }

  /** Whether each key has one row, and that row's number is the key's. */
  boolean isUnique() {
    return unique;
  }

  int mostRowsOfAKey() {
    int most = unique ? 1 : 0;
    for (int key = 1; key < starts.length; key++) {
      most = Math.max(most, starts[key] - starts[key - 1]);
    }
    return most;
  }

  int keyOfRow(int row) {
    return keyOfRow[row];
  }

  /** The first position of a key's rows. They end where the next key's start. */
  int start(int key) {
    return unique ? key : starts[key];
  }

  int rowAt(int position) {
    return unique ? position : rows[position];
  }

  /** The number of each value of the only key, or -1. NULL has none. */
  int[] findKeys(Vector wanted) {
    int[] ids = new int[wanted.size()];
    values[0].find(wanted, false, ids);
    return ids;
  }

  KeySet keySet(int key, Reservation memory) {
    KeySet set = new KeySet(values[key], isText(keys.get(key).build()), memory);
    sets[key] = set;
    return set;
  }

  /** Writes the positions of the numbers that are not -1 to {@code rows}, and counts them. */
  static int found(int[] ids, int count, int[] rows) {
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int hit = ~ids[row] >>> 31;
      rows[kept] = row;
      kept += hit;
    }
    return kept;
  }

  private static boolean countsUp(int[] numbers) {
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] != i) {
        return false;
      }
    }
    return true;
  }

  private void listRows(int keyCount) {
    starts = new int[keyCount + 2];
    for (int key : keyOfRow) {
      starts[key + 2]++;
    }
    for (int key = 2; key < starts.length; key++) {
      starts[key] += starts[key - 1];
    }
    rows = new int[keyOfRow.length];
    for (int row = 0; row < rows.length; row++) {
      rows[starts[keyOfRow[row] + 1]++] = row;
    }
  }

  /** One thread's way from probe rows to key numbers. */
  final class Lookup {
    private final Evaluator[] evaluators = new Evaluator[values.length];
    private final EntryMemo[] memos = new EntryMemo[values.length];

    Lookup() {
      for (int i = 0; i < values.length; i++) {
        ValueIndex index = values[i];
        JoinKey key = keys.get(i);
        evaluators[i] = Evaluators.compile(key.probe());
        memos[i] =
            new EntryMemo((columns, count, ids) -> index.find(columns[0], key.nullsEqual(), ids));
      }
    }

    /** Each row's key number, or -1, in a new array. */
    int[] find(Batch probe) {
      int count = probe.size();
      if (keyOfRow.length == 0) {
        int[] none = new int[count];
        Arrays.fill(none, -1);
        return none;
      }
      int[][] codes = new int[values.length][count];
      for (int i = 0; i < codes.length; i++) {
        find(i, evaluators[i].evaluate(probe), codes[i]);
      }
      int[] ids = codes.length == 1 ? codes[0] : new int[count];
      if (tuples != null) {
        tuples.find(codes, count, ids);
      }
      return ids;
    }

    private void find(int key, Vector wanted, int[] ids) {
      KeySet set = sets[key];
      if (wanted instanceof DictionaryVector coded && set != null && set.hasNumbered(coded)) {
        System.arraycopy(coded.codes(), 0, ids, 0, ids.length);
      } else {
        memos[key].map(new Vector[] {wanted}, ids.length, ids);
      }
    }
  }
}
