package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** One join of two plans: its estimated size, and its operator with the smaller side hashed. */
final class JoinStep {
  private static final double RESIDUAL_SELECTIVITY = 0.5;

  /** From the cheapest. */
  enum Method {
    HASH,
    LOOP,
    CROSS_PRODUCT
  }

  private final JoinKind kind;
  private final Planned left;
  private final Planned right;
  private final List<Expr> condition;

  /** With the left side as the probe. */
  private final List<JoinKey> keys = new ArrayList<>();

  private final List<Expr> residual = new ArrayList<>();
  private final double rows;

  JoinStep(JoinKind kind, Planned left, Planned right, List<Expr> condition) {
    this.kind = kind;
    this.left = left;
    this.right = right;
    this.condition = condition;
    BitSet leftColumns = columns(left);
    BitSet rightColumns = columns(right);
    for (Expr conjunct : condition) {
      boolean lenient = Exprs.isCall(conjunct, Logic.UNLESS_REJECTED);
      Expr test = lenient ? ((Expr.Call) conjunct).argument(0) : conjunct;
      JoinKey key = Conjuncts.asKey(test, leftColumns, rightColumns);
      if (key != null) {
        keys.add(new JoinKey(key.probe(), key.build(), key.nullsEqual(), lenient));
      } else {
        residual.add(conjunct);
      }
    }
    rows = estimateRows();
  }

  static BitSet columns(Planned... sides) {
    BitSet columns = new BitSet();
    for (Planned side : sides) {
      side.ids().stream().filter(id -> id != Planned.UNNAMED).forEach(columns::set);
    }
    return columns;
  }

  Planned left() {
    return left;
  }

  Planned right() {
    return right;
  }

  List<Expr> condition() {
    return condition;
  }

  double rows() {
    return rows;
  }

  Method method() {
    if (!keys.isEmpty() || (!residual.isEmpty() && Math.min(left.rows(), right.rows()) <= 1)) {
      return Method.HASH;
    }
    return residual.isEmpty() && kind == JoinKind.INNER ? Method.CROSS_PRODUCT : Method.LOOP;
  }

  private double estimateRows() {
    double product = 1;
    double widest = 1;
    double smallestTable = Double.MAX_VALUE;
    for (JoinKey key : keys) {
      Estimate.Origin a = left.estimate().get().origin(key.probe());
      Estimate.Origin b = right.estimate().get().origin(key.build());
      // A foreign key has no more values than the table that it refers to has rows.
      double tableRows = Math.min(a.tableRows(), b.tableRows());
      double distinct =
          Math.min(
              Math.max(a.distinct(), b.distinct()),
              Math.max(tableRows, Math.sqrt(a.distinct() * b.distinct())));
      product *= distinct;
      widest = Math.max(widest, distinct);
      smallestTable = Math.min(smallestTable, tableRows);
    }
    // The columns of a composite key are not independent.
    double keyValues = Math.max(widest, Math.min(product, smallestTable));
    double matches =
        left.rows() * right.rows() / keyValues * Math.pow(RESIDUAL_SELECTIVITY, residual.size());
    return switch (kind) {
      case INNER -> matches;
      case LEFT, RIGHT, FULL -> Math.max(matches, left.rows());
      case SEMI, RIGHT_SEMI -> Math.min(matches, left.rows());
      case ANTI, RIGHT_ANTI -> Math.max(left.rows() - matches, left.rows() * RESIDUAL_SELECTIVITY);
    };
  }

  Planned plan(BitSet needed) {
    boolean swap = left.rows() < right.rows();
    Planned probe = swap ? right : left;
    Planned build = swap ? left : right;
    List<JoinKey> localKeys = new ArrayList<>();
    for (JoinKey key : keys) {
      JoinKey local =
          new JoinKey(
              left.localize(key.probe()),
              right.localize(key.build()),
              key.nullsEqual(),
              key.lenient());
      localKeys.add(swap ? local.mirrored() : local);
    }
    List<Integer> both = Lists.concat(probe.ids(), build.ids());
    boolean filters = kind == JoinKind.SEMI || kind == JoinKind.ANTI;
    List<Integer> ids =
        Lists.filter(filters ? left.ids() : both, id -> id != Planned.UNNAMED && needed.get(id));
    Plan join =
        new Plan.Join(
            swap ? kind.mirrored() : kind,
            probe.plan(),
            build.plan(),
            localKeys,
            Lists.map(residual, conjunct -> Planned.localize(conjunct, both)),
            Lists.map(ids, both::indexOf));
    return new Planned(join, ids, () -> left.estimate().get().joined(right.estimate().get(), rows));
  }
}
