package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The UNNESTs of a block that are still to be made. Each waits for a tree that has its list. */
final class Expansions {
  /** {@code isDue} says whether the joins that must spare it some rows have been made. */
  record Waiting(Input.Kind kind, Relation.Unnest unnest, List<Expr> on, BooleanSupplier isDue) {
    BitSet reads() {
      BitSet read = Exprs.columns(on);
      Exprs.addColumns(unnest.list(), read);
      read.andNot(unnest.columnIds());
      return read;
    }

    boolean canFail() {
      return Exprs.canFail(unnest.list()) || on.stream().anyMatch(Exprs::canFail);
    }

    Planned plan(Planned input, BitSet needed) {
      List<Integer> all = Lists.concat(input.ids(), Planned.ids(unnest.columns()));
      List<Integer> ids = Lists.filter(all, id -> id != Planned.UNNAMED && needed.get(id));
      Plan.Expansion expansion =
          new Plan.Expansion(
              Plan.JoinKind.valueOf(kind.name()),
              input.localize(unnest.list()),
              Lists.map(on, conjunct -> Planned.localize(conjunct, all)));
      boolean filters = kind == Input.Kind.SEMI || kind == Input.Kind.ANTI;
      return new Planned(
          new Plan.Unnest(input.plan(), expansion, Lists.map(ids, all::indexOf)),
          ids,
          () ->
              new Estimate(
                  input.rows() * (filters ? 1 : length()), input.estimate().get().columns()));
    }

    private double length() {
      return Exprs.valueOf(unnest.list()) instanceof List<?> list
          ? Math.max(1, list.size())
          : USUAL_LENGTH;
    }
  }

  /** An UNNEST, and the position of the tree that it can be made over. */
  record Step(Waiting unnest, int tree) {}

  private static final double USUAL_LENGTH = 4;

  private final List<Waiting> waiting = new ArrayList<>();

  void add(Waiting unnest) {
    waiting.add(unnest);
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Takes the first that can be made, as they are written; null if none can. */
  @Nullable Step take(List<Planned> trees) {
    for (int i = 0; i < waiting.size(); i++) {
      Waiting next = waiting.get(i);
      if (next.canFail() && (i > 0 || !next.isDue.getAsBoolean())) {
        continue;
      }
      for (int tree = 0; tree < trees.size(); tree++) {
        if (Conjuncts.isSubset(next.reads(), JoinStep.columns(trees.get(tree)))) {
          return new Step(waiting.remove(i), tree);
        }
      }
    }
    return null;
  }

  /** Adds the columns that they will read. */
  void addReads(BitSet columns) {
    waiting.forEach(unnest -> columns.or(unnest.reads()));
  }
}
