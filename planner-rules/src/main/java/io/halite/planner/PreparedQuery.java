package io.halite.planner;

import io.halite.planner.logical.Select;
import io.halite.planner.match.Matches;

/**
 * A query's plan for any values of its parameters and any state of the files. It holds nothing of
 * Calcite's, any thread may bind it, and it stays right until a definition changes.
 */
public final class PreparedQuery {
  final Select select;

  final Matches matches;
  final boolean usesIndexes;
  final Templates templates = new Templates();

  PreparedQuery(Select select, Matches matches, boolean usesIndexes) {
    this.usesIndexes = usesIndexes;
    this.select = select;
    this.matches = matches;
  }
}
