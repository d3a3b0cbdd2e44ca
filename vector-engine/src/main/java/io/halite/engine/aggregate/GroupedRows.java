package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the distinct pairs of some columns' values and a group. While all are of group zero, as
 * they are with no GROUP BY, the values alone are numbered.
 */
final class GroupedRows {
  private static final int STEP = Execution.DEFAULT_BATCH_SIZE;

  private final List<DataType> types;
  private GroupIndex index;
  private boolean hasGroups;

  interface Sink {
    /** Takes the pairs from the number {@code first} on. It may change the array of groups. */
    void accept(int first, Vector[] columns, int[] groups);
  }

  GroupedRows(List<DataType> types) {
    this.types = types;
    index = new GroupIndex(types);
  }

  int size() {
    return index.size();
  }

  long bytes() {
    return index.bytes();
  }

  /** Called before any pair of a group below this is added. Each pair keeps its number. */
  void ensureGroups(int groupCount) {
    if (hasGroups || groupCount <= 1) {
      return;
    }
    List<DataType> withGroup = new ArrayList<>(types);
    withGroup.add(DataType.INTEGER);
    GroupIndex pairs = new GroupIndex(withGroup);
    replay(
        0,
        (first, columns, groups) ->
            pairs.add(withGroups(columns, groups, groups.length), groups.length, groups));
    index = pairs;
    hasGroups = true;
  }

  /** Each row's number. */
  int[] add(Vector[] columns, int[] groups, int count) {
    int[] numbers = new int[count];
    index.add(hasGroups ? withGroups(columns, groups, count) : columns, count, numbers);
    return numbers;
  }

  /** Passes on the pairs from this number on, and returns the number after the last. */
  int replay(int first, Sink sink) {
    int size = size();
    for (int from = first; from < size; from += STEP) {
      int count = Math.min(size - from, STEP);
      Vector[] keys = index.keys(from, from + count);
      int[] groups = new int[count];
      if (hasGroups) {
        long[] owners = ((LongVector) keys[types.size()].flatten()).values();
        Arrays.setAll(groups, i -> (int) owners[i]);
      }
      sink.accept(from, Arrays.copyOf(keys, types.size()), groups);
    }
    return size;
  }

  private Vector[] withGroups(Vector[] columns, int[] groups, int count) {
    long[] owners = new long[count];
    for (int i = 0; i < count; i++) {
      owners[i] = groups[i];
    }
    Vector[] keys = Arrays.copyOf(columns, types.size() + 1);
    keys[types.size()] = new LongVector(owners, null, count);
    return keys;
  }
}
