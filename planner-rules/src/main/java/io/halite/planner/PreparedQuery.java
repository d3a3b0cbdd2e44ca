package io.halite.planner;

import io.halite.engine.expr.Expr;
import io.halite.planner.logical.Select;
import io.halite.planner.match.Matches;
import io.halite.sql.AnalyzedQuery;
import java.util.List;

/**
 * A query's plan for any values of its parameters and any state of the files. It holds nothing of
 * Calcite's, any thread may bind it, and it stays right until a definition changes.
 */
public final class PreparedQuery {
  final Select select;
  final Matches matches;
  final boolean usesIndexes;
  final Templates templates = new Templates();

  /** The conjuncts of row filters that a parameter's value could make fail. */
  final List<Expr> checkedFilters;

  private final List<String> attributes;

  PreparedQuery(
      Select select,
      Matches matches,
      boolean usesIndexes,
      List<Expr> checkedFilters,
      List<String> attributes) {
    this.checkedFilters = checkedFilters;
    this.attributes = attributes;
    this.usesIndexes = usesIndexes;
    this.select = select;
    this.matches = matches;
  }

  /** As {@link AnalyzedQuery#attributes}. */
  public List<String> attributes() {
    return attributes;
  }
}
