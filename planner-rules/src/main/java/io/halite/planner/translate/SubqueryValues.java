package io.halite.planner.translate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Conjuncts;
import io.halite.sql.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the copies of a scalar subquery one value. Each would otherwise break ties and draw random
 * values by itself, and this could return a row whose {@code x} is not above 2:
 *
 * <pre>
 * SELECT (SELECT v FROM u WHERE u.k = t.k LIMIT 1) AS x FROM t WHERE x > 2
 * </pre>
 */
final class SubqueryValues {
  /** It may be anything on a row that fails one of the {@link Guards}. */
  private record Value(Expr expression, List<Expr> guards) {}

  private final Map<Origin, Value> latest = new HashMap<>();

  void put(Origin subquery, Expr value, List<Expr> guards) {
    latest.put(subquery, new Value(value, guards));
  }

  /** An earlier copy's value, if the block has it for every row that passes the guards. */
  @Nullable Expr find(Origin subquery, Block block, List<Expr> guards) {
    Value known = latest.get(subquery);
    return known != null
            && guards.containsAll(known.guards)
            && !Exprs.columns(known.expression).isEmpty()
            && Conjuncts.isWithin(known.expression, Exprs.columns(block.columns()))
        ? known.expression
        : null;
  }
}
