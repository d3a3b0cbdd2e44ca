package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Places each conjunct of a join graph as low as it can go, and has the joins ordered.
 *
 * <p>A conjunct that can fail stays on top, and only its movable part goes down. Below a join it
 * would meet rows that the join drops, such as a customer with no sale, which no layout holds.
 */
final class BlockLowering {
  private final Lowering lowering;
  private final List<Input> inputs;
  private final List<BitSet> columns;
  private final List<List<Expr>> local = new ArrayList<>();
  private final List<Expr> between = new ArrayList<>();
  private final List<Expr> onTop = new ArrayList<>();

  BlockLowering(Lowering lowering, Block unbound) {
    this.lowering = lowering;
    Block block =
        new Block(
                Lists.map(
                    unbound.inputs(),
                    input ->
                        new Input(
                            input.kind(), input.relation(), lowering.bindConjuncts(input.on()))),
                lowering.bindConjuncts(unbound.conjuncts()))
            .withoutNeedlessOuterJoins();
    inputs = block.inputs();
    columns = Lists.map(inputs, input -> input.relation().columnIds());
    inputs.forEach(input -> local.add(new ArrayList<>()));
    for (Expr conjunct : block.conjuncts()) {
      // The only join of a block meets the very rows that a filter above it would.
      if (Conjuncts.isMovable(conjunct) || (inputs.size() == 2 && block.isJoinKey(conjunct))) {
        place(conjunct);
      } else {
        onTop.add(conjunct);
        Exprs.conjuncts(Conjuncts.movablePart(conjunct)).forEach(this::place);
      }
    }
  }

  private boolean takesFilters(int input) {
    return inputs.get(input).isInner() && !isUnnest(input);
  }

  private boolean isUnnest(int input) {
    return inputs.get(input).relation() instanceof Relation.Unnest;
  }

  private void place(Expr conjunct) {
    if (Exprs.isConstant(conjunct)
        && IntStream.range(0, inputs.size()).anyMatch(this::takesFilters)) {
      // On one input alone, a false one would leave the others' rows to a join that can fail.
      IntStream.range(0, inputs.size())
          .filter(this::takesFilters)
          .forEach(i -> local.get(i).add(conjunct));
      return;
    }
    for (int i = 0; i < inputs.size(); i++) {
      if (takesFilters(i) && Conjuncts.isWithin(conjunct, columns.get(i))) {
        local.get(i).add(conjunct);
        return;
      }
    }
    between.add(conjunct);
    if (Exprs.isCall(conjunct, Logic.OR)) {
      for (int i = 0; i < inputs.size(); i++) {
        if (takesFilters(i)) {
          local.get(i).addAll(implied(conjunct, columns.get(i)));
        }
      }
    }
  }

  /** From {@code (a = 1 AND b = 2) OR (a = 3 AND b = 4)}, {@code a = 1 OR a = 3} for a's table. */
  private List<Expr> implied(Expr disjunction, BitSet own) {
    List<Expr> alternatives = new ArrayList<>();
    for (Expr alternative : Exprs.disjuncts(disjunction)) {
      List<Expr> parts =
          Lists.filter(Exprs.conjuncts(alternative), part -> Conjuncts.isWithin(part, own));
      if (parts.isEmpty()) {
        return List.of();
      }
      alternatives.add(Exprs.and(parts));
    }
    return lowering.bindConjuncts(List.of(Exprs.or(alternatives)));
  }

  Planned plan(BitSet needed) {
    BitSet afterJoins = Exprs.columns(onTop);
    afterJoins.or(needed);
    BitSet wanted = Exprs.columns(between);
    wanted.or(afterJoins);
    List<List<Expr>> conditions = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      List<Expr> condition = new ArrayList<>();
      for (Expr conjunct : inputs.get(i).on()) {
        boolean own =
            !isUnnest(i)
                && Conjuncts.isMovable(conjunct)
                && Conjuncts.isWithin(conjunct, columns.get(i));
        (own ? local.get(i) : condition).add(conjunct);
      }
      conditions.add(condition);
      wanted.or(Exprs.columns(condition));
      if (inputs.get(i).relation() instanceof Relation.Unnest unnest) {
        Exprs.addColumns(unnest.list(), wanted);
      }
    }
    JoinOrder order = new JoinOrder(between, afterJoins);
    for (int i = 0; i < inputs.size(); i++) {
      Input input = inputs.get(i);
      if (input.relation() instanceof Relation.Unnest unnest) {
        order.add(input.kind(), unnest.withList(lowering.bind(unnest.list())), conditions.get(i));
        continue;
      }
      order.add(
          input.kind(),
          lowering.relation(input.relation(), wanted, local.get(i)),
          conditions.get(i));
    }
    return order.join().filter(onTop);
  }
}
