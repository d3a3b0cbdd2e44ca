package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.planner.logical.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query does with a block's rows. The expressions have this run's values.
 *
 * @param evaluated on every row
 * @param deferred on some rows only, such as those that a LIMIT keeps
 */
public record Demand(List<Expr> evaluated, List<Expr> deferred, @Nullable First first) {
  /** Only so many rows are wanted, from one end of an order that starts with this key. */
  public record First(Expr key, long rows) {}

  public List<Expr> all() {
    return Lists.concat(evaluated, deferred);
  }
}
