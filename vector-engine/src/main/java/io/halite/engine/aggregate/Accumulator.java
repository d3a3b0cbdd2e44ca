package io.halite.engine.aggregate;

import io.halite.engine.vector.Vector;

/** One function's states: a reducer whose work so far can be taken out, stored and merged. */
public interface Accumulator extends Reducer {
  /** Adds every row to group zero. */
  default void addUngrouped(Vector[] arguments, int count) {
    add(arguments, new int[count], count);
  }

  /** Adds partial results, ignoring NULLs. */
  void merge(Vector states, int[] groups, int count);

  /**
   * Adds all that another accumulator of the function holds, its group i to {@code groups[i]}. The
   * other is not used again.
   */
  default void absorb(Accumulator other, int[] groups, int count) {
    merge(other.states(0, count), groups, count);
  }

  /** The partial results of groups {@code from} up to {@code to}. */
  Vector states(int from, int to);

  /** The partial results of all the groups, after which it is not used again. */
  default Vector takeStates(int groupCount) {
    return states(0, groupCount);
  }

  /**
   * About how much heap it takes; by default that of a number and a flag for each group. It is
   * asked after every batch.
   *
   * @param inputBytes the size of all that it has been given, if its state is a boxed value
   */
  default long bytes(int groupCount, long inputBytes) {
    return 12L * groupCount;
  }
}
