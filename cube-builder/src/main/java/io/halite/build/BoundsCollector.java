package io.halite.build;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import java.util.BitSet;

/** The exact bounds of the values that it is shown, in one or several groups. */
final class BoundsCollector {
  private final Accumulator lowest;
  private final Accumulator highest;
  private final BitSet hasNull = new BitSet();

  BoundsCollector(DataType type) {
    lowest = Extreme.min(type).newAccumulator();
    highest = Extreme.max(type).newAccumulator();
    ensureGroups(1);
  }

  void ensureGroups(int count) {
    lowest.ensureGroups(count);
    highest.ensureGroups(count);
  }

  /** Adds to group zero. */
  void add(Vector values) {
    Vector[] flat = {values.flatten()};
    lowest.addUngrouped(flat, values.size());
    highest.addUngrouped(flat, values.size());
    if (!hasNull.get(0) && Nulls.present(flat[0]).count() < values.size()) {
      hasNull.set(0);
    }
  }

  void add(Vector values, int[] groups) {
    Vector[] flat = {values.flatten()};
    lowest.add(flat, groups, values.size());
    highest.add(flat, groups, values.size());
    boolean[] nulls = Nulls.of(flat[0]);
    for (int row = 0; nulls != null && row < values.size(); row++) {
      if (nulls[row]) {
        hasNull.set(groups[row]);
      }
    }
  }

  Bounds bounds(int group) {
    Object min = lowest.states(group, group + 1).get(0);
    Object max = highest.states(group, group + 1).get(0);
    return new Bounds(min, max, hasNull.get(group), min != null);
  }
}
