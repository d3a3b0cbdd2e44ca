package io.halite.engine.sort;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The places of some rows among their distinct ones, in order.
 *
 * @param ofRow from zero, without gaps
 * @param examples a row of each rank
 */
public record Ranks(int[] ofRow, int[] examples) {
  /** By all the columns, each ascending with NULL last. */
  public static Ranks of(Batch rows, Execution execution) {
    List<SortKey> keys = new ArrayList<>();
    while (keys.size() < rows.columns().length) {
      keys.add(SortKey.ascending(keys.size()));
    }
    return of(rows, keys, new Slices(execution));
  }

  /** Of values that are known to differ. */
  public static Ranks ofDistinct(Vector values, Execution execution) {
    if (!(values instanceof ObjectVector boxed)) {
      return of(new Batch(new Vector[] {values}, values.size()), execution);
    }
    boolean[] changes = new boolean[values.size()];
    Arrays.fill(changes, Math.min(1, changes.length), changes.length, true);
    return along(TextOrder.of(boxed, new Slices(execution)), changes);
  }

  static Ranks of(Batch rows, List<SortKey> keys, Slices slices) {
    int size = rows.size();
    Vector[] codes = new Vector[rows.columns().length];
    for (SortKey key : keys) {
      codes[key.column()] = SortCodes.of(rows.column(key.column()), slices);
    }
    int[] order = Sorter.order(new Batch(codes, size), keys, slices);
    boolean[] changes = new boolean[size];
    for (SortKey key : keys) {
      SortCodes.markChanges(codes[key.column()].gather(order, size), changes);
    }
    return along(order, changes);
  }

  /** Given the rows' order, which it uses up, and where in it a row differs from the one before. */
  static Ranks along(int[] order, boolean[] changes) {
    int[] ofRow = new int[order.length];
    int rank = 0;
    for (int i = 0; i < order.length; i++) {
      rank += changes[i] ? 1 : 0;
      ofRow[order[i]] = rank;
      order[rank] = order[i];
    }
    return new Ranks(ofRow, Arrays.copyOf(order, Math.min(order.length, rank + 1)));
  }

  public int count() {
    return examples.length;
  }

  /** Whether the rows were distinct, and in order already. */
  public boolean countUp() {
    return Arrays.equals(ofRow, Selection.range(0, ofRow.length));
  }
}
