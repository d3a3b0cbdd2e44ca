package io.halite.planner.match;

import io.halite.engine.expr.Expr;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a block's tables are a model's. There is a {@link Lookup} for each of the model's joins,
 * and one of the block's inputs for each of its UNNESTs.
 */
public record JoinMatch(Relation.Table fact, List<Input> unnests, List<Lookup> lookups) {
  /**
   * How the query treats one of the model's joins.
   *
   * @param input the query's join to the same table on the same condition; null if it has none
   * @param condition that join's conjuncts
   * @param needsAllMatched the query and the model treat unmatched rows differently, so only runs
   *     with none can answer
   * @param keysAreEqual every row that a layout gives has a match, so a key is the same on both
   *     sides
   */
  public record Lookup(
      @Nullable Input input, List<Expr> condition, boolean needsAllMatched, boolean keysAreEqual) {}

  /** The ids of the fact table's columns, and of the elements that its rows are repeated for. */
  public BitSet factColumns() {
    BitSet columns = fact.columnIds();
    unnests.forEach(unnest -> columns.or(unnest.relation().columnIds()));
    return columns;
  }

  /** The query's tables that the model has joined already, the fact table first. */
  public List<Relation.Table> tables() {
    List<Relation.Table> tables = new ArrayList<>(List.of(fact));
    for (Lookup lookup : lookups) {
      if (lookup.input != null) {
        tables.add((Relation.Table) lookup.input.relation());
      }
    }
    return tables;
  }

  /** Whether the model has joined this input already. */
  public boolean has(Input input) {
    return unnests.contains(input)
        || lookups.stream().anyMatch(lookup -> input.equals(lookup.input));
  }
}
