package io.halite.planner.lower;

import com.google.common.collect.Iterables;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Orders joins greedily: of the joins that can be made now, it makes the one with the fewest
 * estimated rows, until one tree is left. A cross product comes only when nothing else can.
 *
 * <p>Estimates differ with and without an index, so they must not decide which rows a condition
 * that can fail meets. A left, semi or anti join with one waits until only cross products are left
 * that no other condition needs, and such joins and cross products are then made in the order
 * written. That also keeps it from the rows that a view hides.
 */
final class JoinOrder {
  /** Hash joins before nested loops before cross products, and then the smallest result. */
  private static final Comparator<JoinStep> PREFERENCE =
      Comparator.comparing(JoinStep::method).thenComparingDouble(JoinStep::rows);

  /** A left, semi or anti join, which waits until one tree has all that its condition reads. */
  private record Dependent(JoinKind kind, Planned planned, List<Expr> on) {
    boolean canFail() {
      return on.stream().anyMatch(Exprs::canFail);
    }
  }

  private final List<Planned> trees = new ArrayList<>();
  private final List<Dependent> dependents = new ArrayList<>();
  private final Expansions expansions = new Expansions();
  private final List<Expr> pending;
  private final BitSet needed;

  JoinOrder(List<Expr> conjuncts, BitSet needed) {
    this.pending = new ArrayList<>(conjuncts);
    this.needed = needed;
  }

  void add(Input.Kind kind, Planned planned, List<Expr> on) {
    switch (kind) {
      case INNER -> trees.add(planned);
      case LEFT -> dependents.add(new Dependent(JoinKind.LEFT, planned, on));
      case SEMI -> dependents.add(new Dependent(JoinKind.SEMI, planned, on));
      case ANTI -> dependents.add(new Dependent(JoinKind.ANTI, planned, on));
    }
  }

  /** An UNNEST multiplies rows, so it waits for every join that needs none of its elements. */
  void add(Input.Kind kind, Relation.Unnest unnest, List<Expr> on) {
    List<Dependent> earlier = List.copyOf(dependents);
    Expansions.Waiting waiting =
        new Expansions.Waiting(
            kind, unnest, on, () -> earlier.stream().noneMatch(dependents::contains));
    if (kind == Input.Kind.INNER && waiting.reads().isEmpty()) {
      trees.add(filtered(waiting.plan(Planned.oneRow(), unnest.columnIds())));
    } else {
      expansions.add(waiting);
    }
  }

  Planned join() {
    if (trees.isEmpty()) {
      trees.add(Planned.oneRow());
    }
    while (trees.size() > 1 || !dependents.isEmpty() || !expansions.isEmpty()) {
      List<JoinStep> steps = possibleSteps();
      boolean cautious = dependents.stream().anyMatch(Dependent::canFail);
      List<JoinStep> safe =
          cautious || !expansions.isEmpty() ? Lists.filter(steps, this::isSafe) : List.of();
      if (!safe.isEmpty()) {
        make(Collections.min(safe, PREFERENCE), cautious);
      } else if (!expand()) {
        make(cautious ? firstWritten(steps) : Collections.min(steps, PREFERENCE), cautious);
      }
    }
    return trees.get(0).filter(pending);
  }

  /** Whether it comes before every UNNEST, and every join that can fail. */
  private boolean isSafe(JoinStep step) {
    return step.method() == JoinStep.Method.CROSS_PRODUCT
        ? isNeededByACondition(step)
        : step.condition().stream().noneMatch(Exprs::canFail);
  }

  /** Whether a condition that cannot fail reads both sides, and waits only for cross products. */
  private boolean isNeededByACondition(JoinStep product) {
    List<BitSet> waiting = new ArrayList<>(Lists.map(pending, Exprs::columns));
    for (Dependent dependent : Lists.filter(dependents, each -> !each.canFail())) {
      BitSet reads = Exprs.columns(dependent.on);
      reads.andNot(JoinStep.columns(dependent.planned));
      waiting.add(reads);
    }
    BitSet joined = JoinStep.columns(trees.toArray(Planned[]::new));
    return waiting.stream()
        .anyMatch(
            reads ->
                Conjuncts.isSubset(reads, joined)
                    && reads.intersects(JoinStep.columns(product.left()))
                    && reads.intersects(JoinStep.columns(product.right())));
  }

  /** Makes an UNNEST, unless none is ready. */
  private boolean expand() {
    Expansions.Step step = expansions.isEmpty() ? null : expansions.take(trees);
    if (step != null) {
      trees.set(step.tree(), filtered(step.unnest().plan(trees.get(step.tree()), wanted())));
    }
    return step != null;
  }

  private static JoinStep firstWritten(List<JoinStep> steps) {
    return steps.stream()
        .filter(step -> step.method() != JoinStep.Method.CROSS_PRODUCT)
        .findFirst()
        .orElseGet(() -> steps.get(0));
  }

  private List<JoinStep> possibleSteps() {
    List<JoinStep> steps = new ArrayList<>();
    List<BitSet> reads = Lists.map(pending, Exprs::columns);
    for (int i = 0; i < trees.size(); i++) {
      Planned left = trees.get(i);
      for (Planned right : trees.subList(i + 1, trees.size())) {
        BitSet both = JoinStep.columns(left, right);
        List<Expr> condition = new ArrayList<>();
        for (int c = 0; c < pending.size(); c++) {
          if (Conjuncts.isSubset(reads.get(c), both)) {
            condition.add(pending.get(c));
          }
        }
        steps.add(new JoinStep(JoinKind.INNER, left, right, condition));
      }
      for (Dependent dependent : dependents) {
        if (Conjuncts.isSubset(
            Exprs.columns(dependent.on), JoinStep.columns(left, dependent.planned))) {
          steps.add(new JoinStep(dependent.kind, left, dependent.planned, dependent.on));
        }
      }
    }
    return steps;
  }

  @SuppressWarnings("ReferenceEquality") // Two scans of one table may be equal plans.
  private void make(JoinStep step, boolean keepsOrder) {
    int place = Iterables.indexOf(trees, tree -> tree == step.left());
    trees.removeIf(tree -> tree == step.left() || tree == step.right());
    if (!dependents.removeIf(dependent -> dependent.planned == step.right())) {
      pending.removeAll(step.condition());
    }
    trees.add(keepsOrder ? place : trees.size(), filtered(step.plan(wanted())));
  }

  /** The columns that anything still to come reads. */
  private BitSet wanted() {
    BitSet wanted = Exprs.columns(pending);
    wanted.or(needed);
    dependents.forEach(dependent -> wanted.or(Exprs.columns(dependent.on)));
    expansions.addReads(wanted);
    return wanted;
  }

  /** These conjuncts read a left join's or an UNNEST's columns, so no condition could hold them. */
  private Planned filtered(Planned tree) {
    BitSet columns = JoinStep.columns(tree);
    List<Expr> ready = Lists.filter(pending, conjunct -> Conjuncts.isWithin(conjunct, columns));
    pending.removeAll(ready);
    return tree.filter(ready);
  }
}
