package io.halite.planner;

import io.halite.planner.logical.Select;
import io.halite.planner.match.Candidates;
import java.util.Map;

/**
 * A query's plan for any values of its parameters and any state of the files. It holds nothing of
 * Calcite's, any thread may bind it, and it stays right until a definition changes.
 */
public final class PreparedQuery {
  final Select select;

  /** By the id of an aggregate block. */
  final Map<Integer, Candidates> candidates;

  PreparedQuery(Select select, Map<Integer, Candidates> candidates) {
    this.select = select;
    this.candidates = Map.copyOf(candidates);
  }
}
