package io.halite.engine.aggregate;

import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import java.util.Arrays;

/** Sums floating-point values. */
final class DoubleSum implements Accumulator {
  private double[] sums = {};
  private boolean[] seen = {};

  @Override
  public void ensureGroups(int groupCount) {
    if (groupCount > sums.length) {
      sums = Arrays.copyOf(sums, Capacity.grow(sums.length, groupCount));
      seen = Arrays.copyOf(seen, sums.length);
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    merge(arguments[0], groups, count);
  }

  @Override
  public void addUngrouped(Vector[] arguments, int count) {
    Vector flat = arguments[0].flatten();
    DoubleVector present = (DoubleVector) flat.select(Nulls.present(flat));
    double[] values = present.values();
    double sum = sums[0];
    for (int i = 0; i < present.size(); i++) {
      sum += values[i];
    }
    sums[0] = sum;
    seen[0] |= present.size() > 0;
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    DoubleVector flat = (DoubleVector) states.flatten();
    double[] values = flat.values();
    boolean[] nulls = flat.nulls();
    for (int i = 0; i < count; i++) {
      if (nulls == null || !nulls[i]) {
        sums[groups[i]] += values[i];
        seen[groups[i]] = true;
      }
    }
  }

  @Override
  public Vector states(int from, int to) {
    return new DoubleVector(
        Arrays.copyOfRange(sums, from, to), Nulls.unless(seen, from, to), to - from);
  }

  @Override
  public Vector results(int from, int to) {
    return states(from, to);
  }
}
