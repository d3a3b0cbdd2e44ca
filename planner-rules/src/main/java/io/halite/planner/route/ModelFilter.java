package io.halite.planner.route;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.planner.logical.Lists;
import io.halite.planner.match.ModelMatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares a query's conjuncts with the filter that a model was built under. */
record ModelFilter(ModelMatch match, List<Expr> conjuncts) {
  /** A conjunct of the model's that some row of the query's may not pass. */
  @Nullable Expr unimplied() {
    if (match.filter().isEmpty()) {
      return null;
    }
    List<Expr> premises = Lists.map(conjuncts, match.stored()::canonical);
    return match.filter().stream()
        .filter(conjunct -> !implies(premises, conjunct))
        .findFirst()
        .orElse(null);
  }

  /** The query's conjuncts that some row of the model's may not pass. */
  List<Expr> remaining() {
    if (match.filter().isEmpty()) {
      return conjuncts;
    }
    return Lists.filter(
        conjuncts, conjunct -> !implies(match.filter(), match.stored().canonical(conjunct)));
  }

  private static boolean implies(List<Expr> premises, Expr conclusion) {
    if (premises.contains(conclusion)) {
      return true;
    }
    Constraint wanted = Constraints.of(conclusion);
    // Whether it fails is no matter of values.
    if (wanted == null || Exprs.canFail(conclusion)) {
      return false;
    }
    ValueSet possible = ValueSet.ALL;
    for (Expr premise : premises) {
      Constraint known = Constraints.of(premise);
      if (known != null && known.expression().equals(wanted.expression())) {
        possible = possible.intersect(known.values());
      }
    }
    return wanted.values().containsAll(possible);
  }
}
