package io.halite.engine.aggregate;

import io.halite.engine.vector.Vector;

/**
 * One function's states for groups numbered from zero. Row {@code i} belongs to {@code groups[i]}.
 */
public interface Accumulator {
  /** Makes room for this many groups; a new one has seen no rows. */
  void ensureGroups(int groupCount);

  void add(Vector[] arguments, int[] groups, int count);

  /** Adds every row to group zero. */
  default void addUngrouped(Vector[] arguments, int count) {
    add(arguments, new int[count], count);
  }

  /** Adds partial results, ignoring NULLs. */
  void merge(Vector states, int[] groups, int count);

  /** Adds all that another accumulator of the function holds, its group i to {@code groups[i]}. */
  default void absorb(Accumulator other, int[] groups, int count) {
    merge(other.states(0, count), groups, count);
  }

  /** The partial results of groups {@code from} up to {@code to}. */
  Vector states(int from, int to);

  Vector results(int from, int to);
}
