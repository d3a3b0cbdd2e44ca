package io.halite.engine.aggregate;

import io.halite.engine.vector.Vector;

/** Turns rows into results for groups numbered from zero. Row {@code i} is of {@code groups[i]}. */
public interface Reducer {
  /** Makes room for this many groups; a new one has seen no rows. */
  void ensureGroups(int groupCount);

  void add(Vector[] arguments, int[] groups, int count);

  /** The results of groups {@code from} up to {@code to}. */
  Vector results(int from, int to);
}
