package io.halite.planner;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.Expr.Parameter;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Membership;
import io.halite.engine.expr.OpenComparison;
import io.halite.engine.expr.Simplifier;
import io.halite.planner.logical.Lists;
import io.halite.planner.route.Route;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The conjuncts of a query's routed blocks whose parameters a template may leave open. */
final class OpenFilters {
  private final Expr[] conjuncts;

  /** For those that are no more than that. A query that runs once never needs them. */
  private volatile @Nullable OpenComparison @Nullable [] comparisons;

  private OpenFilters(List<Expr> conjuncts) {
    this.conjuncts = conjuncts.toArray(Expr[]::new);
  }

  private @Nullable OpenComparison[] comparisons() {
    @Nullable OpenComparison[] known = comparisons;
    if (known == null) {
      known = new OpenComparison[conjuncts.length];
      for (int i = 0; i < known.length; i++) {
        known[i] = OpenComparison.of(conjuncts[i]);
      }
      comparisons = known;
    }
    return known;
  }

  static OpenFilters of(List<Route> routes) {
    List<Expr> open = new ArrayList<>();
    for (Route route : routes) {
      List<Expr> all = route.question().block().conjuncts();
      open.addAll(Lists.filter(all, each -> Exprs.contains(each, Parameter.class::isInstance)));
    }
    return new OpenFilters(open);
  }

  /** Less those with these numbers. */
  OpenFilters without(BitSet numbers) {
    List<Expr> rest = new ArrayList<>();
    for (int i = numbers.nextClearBit(0); i < conjuncts.length; i = numbers.nextClearBit(i + 1)) {
      rest.add(conjuncts[i]);
    }
    return new OpenFilters(rest);
  }

  /** What each allows with these values; null for one that does not only compare with constants. */
  @Nullable Constraint[] constraints(IntFunction<Literal> values) {
    @Nullable Constraint[] constraints = new Constraint[conjuncts.length];
    @Nullable OpenComparison[] known = comparisons();
    for (int i = 0; i < conjuncts.length; i++) {
      OpenComparison comparison = known[i];
      Constraint direct = comparison == null ? null : comparison.with(values);
      constraints[i] = direct != null ? direct : constraint(conjuncts[i], values);
    }
    return constraints;
  }

  private static @Nullable Constraint constraint(Expr conjunct, IntFunction<Literal> values) {
    // If it compares only a bare column, there is nothing to simplify.
    Constraint plain = Constraints.of(Simplifier.withValues(conjunct, values));
    return plain != null && plain.expression() instanceof Expr.ColumnRef
        ? plain
        : ifSafe(Constraints.of(Simplifier.bind(conjunct, values)));
  }

  private static @Nullable Constraint ifSafe(@Nullable Constraint constraint) {
    return constraint == null
            || Exprs.canFail(constraint.expression())
            || Exprs.isConstant(constraint.expression())
        ? null
        : constraint;
  }

  /** Binds each that has a constraint as a {@link Membership}, and all else with the values. */
  @SuppressWarnings("ReferenceEquality") // An equal expression elsewhere may be no filter.
  UnaryOperator<Expr> binder(@Nullable Constraint[] constraints, IntFunction<Literal> values) {
    return expression -> {
      for (int i = 0; i < conjuncts.length; i++) {
        Constraint constraint = constraints[i];
        if (expression == conjuncts[i] && constraint != null) {
          return Membership.test(i, constraint);
        }
      }
      return Simplifier.bind(expression, values);
    };
  }
}
