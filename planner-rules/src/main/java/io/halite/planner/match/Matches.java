package io.halite.planner.match;

import io.halite.planner.logical.Block;
import io.halite.planner.logical.Relation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the rules found in one query.
 *
 * @param aggregates by the id of an aggregate block
 * @param tables for each fact table of a model with table indexes, taken by itself
 * @param graphs for each join of such a table that is not directly under an aggregate
 * @param hinted the query names its models, so their table indexes need not beat the source
 */
public record Matches(
    Map<Integer, Candidates> aggregates,
    Map<Relation.Table, Candidates> tables,
    List<Graph> graphs,
    boolean hinted) {
  public static final Matches NONE = new Matches(Map.of(), Map.of(), List.of(), false);

  /** A block of several inputs, as it was matched. */
  public record Graph(Block block, Candidates candidates) {}

  /** The models that may give a block's rows. It may have gained conjuncts since it was matched. */
  // Adding conjuncts keeps the list of inputs, and comparing those would walk whole subqueries.
  @SuppressWarnings("ReferenceEquality")
  public @Nullable Candidates ofRows(Block block) {
    if (tables.isEmpty()) {
      return null;
    }
    if (block.only() instanceof Relation.Table table) {
      return tables.get(table);
    }
    for (Graph graph : graphs) {
      if (graph.block.inputs() == block.inputs()
          && block.conjuncts().containsAll(graph.block.conjuncts())) {
        return graph.candidates;
      }
    }
    return null;
  }
}
