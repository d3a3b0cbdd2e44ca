package io.halite.engine.plan;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ValueSet;
import io.halite.type.DataType;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that a plan can scan: a table's files, a layout's files, or batches in memory. */
public interface Source extends Serializable {
  /**
   * A column, or a field of the structs in one.
   *
   * @param type its own, less any fields that are not wanted
   */
  record Member(int column, List<String> fields, DataType type) {}

  List<DataType> types();

  /**
   * The same rows, with these members as their first columns; null if reading them apart would
   * spare nothing. The members are in the order of their columns.
   */
  default @Nullable Source narrow(List<Member> members) {
    return null;
  }

  /** The same source, less any parts in which it can tell that no row passes all of these. */
  default Source where(List<Expr> conjuncts) {
    return this;
  }

  /** For EXPLAIN: the names of the indexes that a scan with these conjuncts will ask. */
  default List<String> indexesFor(List<Expr> conjuncts) {
    return List.of();
  }

  /** How many of a join's keys it can use to skip rows by a column, if more than a handful. */
  default int usefulKeys(int column) {
    return 0;
  }

  /**
   * The pieces to scan, in the order of their rows, less any that the constraints rule out.
   *
   * @param columns every column that may be read
   * @param constraints for some columns, the values outside which no row is wanted
   */
  List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution);

  /** Whether no split yields more rows than it estimates. */
  default boolean countsExactly() {
    return false;
  }

  /** Null unless it can filter and group by these columns quicker than operators do. */
  default @Nullable Grouper grouper(Grouper.Columns columns) {
    return null;
  }

  /** Whether a {@link Cutoff} lets its splits skip anything. */
  default boolean isOrdered() {
    return false;
  }

  /** The same rows in any order, for pieces that will be opened with this cutoff. */
  default List<Split> firstSplits(
      List<Integer> columns,
      Map<Integer, ValueSet> constraints,
      Cutoff cutoff,
      Execution execution) {
    return cutoff.bestFirst(splits(columns, constraints, execution));
  }

  /** Fails now if a built file that a scan with these constraints may read is damaged. */
  default void verify(Map<Integer, ValueSet> constraints, Execution execution) {}
}
