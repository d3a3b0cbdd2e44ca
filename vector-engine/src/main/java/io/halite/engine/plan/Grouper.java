package io.halite.engine.plan;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.Vector;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A source's own way to filter and group its rows, on the calling thread. Threads share it. */
public interface Grouper {
  /**
   * By the source's numbers.
   *
   * @param filtered no two the same
   * @param read those that the aggregates take
   * @param additive whether those only add up exact numbers, so that a group's sums are its results
   */
  record Columns(int[] filtered, int[] keys, int[] read, boolean additive) {}

  /** Some rows: the columns that are read, and the group of each. */
  record Part(Vector[] columns, int[] groups, int size) {}

  /**
   * Groups are numbered in ascending order of their keys, with NULL last. With no keys there is
   * always one. If there is none, {@code keys} is empty.
   *
   * @param sums of each column that is read, by group, if they are additive and the source could
   *     add them up in longs. There are then no parts
   */
  record Groups(int count, Vector[] keys, Part[] parts, Vector @Nullable [] sums) {}

  /**
   * Null if this time the rows are better scanned, and then it has counted nothing.
   *
   * @param wanted for each filtered column, the values that pass
   * @param admits whether it may hold this many rows at once
   */
  @Nullable Groups group(ValueSet[] wanted, LongPredicate admits, Execution execution);
}
