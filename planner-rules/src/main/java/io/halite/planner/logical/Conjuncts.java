package io.halite.planner.logical;

import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.plan.Plan.JoinKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes conditions apart. */
public final class Conjuncts {
  private Conjuncts() {}

  /** The operands of ANDs, with {@code (a AND b) OR (a AND c)} as {@code a} and {@code b OR c}. */
  public static List<Expr> of(Expr condition) {
    List<Expr> conjuncts = new ArrayList<>();
    for (Expr conjunct : Exprs.conjuncts(condition)) {
      if (Exprs.isCall(conjunct, Logic.OR)) {
        addFactored(conjunct, conjuncts);
      } else {
        conjuncts.add(conjunct);
      }
    }
    return conjuncts;
  }

  private static void addFactored(Expr disjunction, List<Expr> conjuncts) {
    List<List<Expr>> alternatives = Lists.map(Exprs.disjuncts(disjunction), Exprs::conjuncts);
    Set<Expr> common = new LinkedHashSet<>(alternatives.get(0));
    alternatives.forEach(common::retainAll);
    if (common.isEmpty()) {
      conjuncts.add(disjunction);
      return;
    }
    conjuncts.addAll(common);
    List<List<Expr>> rests =
        Lists.map(alternatives, each -> Lists.filter(each, part -> !common.contains(part)));
    if (rests.stream().noneMatch(List::isEmpty)) {
      conjuncts.add(Exprs.or(Lists.map(rests, Exprs::and)));
    }
  }

  /**
   * Whether a conjunct gives the same outcome wherever it is evaluated, and on however many rows.
   */
  public static boolean isMovable(Expr conjunct) {
    return !Exprs.canFail(conjunct) && Exprs.isDeterministic(conjunct);
  }

  /** A movable test that keeps every row on which the conjunct is true or fails. */
  public static Expr movablePart(Expr conjunct) {
    if (!Exprs.isDeterministic(conjunct)) {
      return Exprs.TRUE;
    }
    return Exprs.canFail(conjunct) ? Exprs.test(Logic.UNLESS_REJECTED, conjunct) : conjunct;
  }

  /** Whether every column that the expression reads is one of these. */
  public static boolean isWithin(Expr expression, BitSet columns) {
    return isSubset(Exprs.columns(expression), columns);
  }

  public static boolean isSubset(BitSet part, BitSet whole) {
    for (int bit = part.nextSetBit(0); bit >= 0; bit = part.nextSetBit(bit + 1)) {
      if (!whole.get(bit)) {
        return false;
      }
    }
    return true;
  }

  /** The conjunct as an equality between something of each side, or null if it is none. */
  public static @Nullable JoinKey asKey(Expr conjunct, BitSet probe, BitSet build) {
    boolean nullsEqual = Exprs.isCall(conjunct, Comparison.IS_NOT_DISTINCT);
    if (!(nullsEqual || Exprs.isCall(conjunct, Comparison.EQUAL))
        || !Exprs.isDeterministic(conjunct)) {
      return null;
    }
    Expr first = ((Expr.Call) conjunct).argument(0);
    Expr second = ((Expr.Call) conjunct).argument(1);
    BitSet firstColumns = Exprs.columns(first);
    BitSet secondColumns = Exprs.columns(second);
    if (firstColumns.isEmpty() || secondColumns.isEmpty()) {
      return null;
    }
    if (isSubset(firstColumns, probe) && isSubset(secondColumns, build)) {
      return new JoinKey(first, second, nullsEqual);
    }
    return isSubset(secondColumns, probe) && isSubset(firstColumns, build)
        ? new JoinKey(second, first, nullsEqual)
        : null;
  }
}
