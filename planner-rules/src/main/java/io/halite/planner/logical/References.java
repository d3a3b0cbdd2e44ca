package io.halite.planner.logical;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Finds the columns that part of a query takes from an enclosing one. */
public final class References {
  private References() {}

  public static BitSet outer(Select select) {
    return outer(select.block(), select.fields());
  }

  /** Of a block, and of some expressions over it. */
  public static BitSet outer(Block block, List<Expr> expressions) {
    BitSet used = Exprs.columns(expressions);
    used.or(Exprs.columns(block.conjuncts()));
    for (Input input : block.inputs()) {
      used.or(outer(input.relation()));
      used.or(Exprs.columns(input.on()));
    }
    block.inputs().forEach(input -> used.andNot(input.relation().columnIds()));
    return used;
  }

  public static BitSet outer(Relation relation) {
    BitSet used = new BitSet();
    if (relation instanceof Relation.Union union) {
      union.branches().forEach(branch -> used.or(outer(branch)));
    } else if (relation instanceof Relation.Recursion recursion) {
      used.or(outer(recursion.seed()));
      used.or(outer(recursion.step()));
    } else if (relation instanceof Relation.Previous previous) {
      used.or(previous.outer());
    } else if (relation instanceof Relation.Group group) {
      used.or(outer(group.block(), expressions(group)));
    } else if (relation instanceof Relation.Window window) {
      used.or(outer(window.block(), expressions(window)));
    } else if (relation instanceof Relation.Top top) {
      used.or(outer(top.block(), Lists.map(top.orderBy(), Relation.OrderKey::value)));
    } else if (relation instanceof Relation.Unnest unnest) {
      Exprs.addColumns(unnest.list(), used);
    } else if (relation instanceof Relation.FullJoin join) {
      used.or(outer(Block.of(join.left()).times(Block.of(join.right())), join.on()));
    }
    return used;
  }

  /** All that a select and its block evaluate, but not the relations in that. */
  public static List<Expr> evaluated(Select select) {
    List<Expr> all = new ArrayList<>(select.fields());
    addConditions(select.block(), all);
    return all;
  }

  private static void addConditions(Block block, List<Expr> all) {
    all.addAll(block.conjuncts());
    block.inputs().forEach(input -> all.addAll(input.on()));
  }

  /** All that a relation and its blocks evaluate, but not the relations in those. */
  public static List<Expr> evaluated(Relation relation) {
    List<Expr> all = new ArrayList<>();
    relation.blocks().forEach(block -> addConditions(block, all));
    if (relation instanceof Relation.Union union) {
      union.branches().forEach(branch -> all.addAll(branch.fields()));
    } else if (relation instanceof Relation.Recursion recursion) {
      all.addAll(Lists.concat(recursion.seed().fields(), recursion.step().fields()));
    } else if (relation instanceof Relation.Group group) {
      all.addAll(expressions(group));
    } else if (relation instanceof Relation.Window window) {
      all.addAll(expressions(window));
    } else if (relation instanceof Relation.Top top) {
      all.addAll(Lists.map(top.orderBy(), Relation.OrderKey::value));
    } else if (relation instanceof Relation.Unnest unnest) {
      all.add(unnest.list());
    } else if (relation instanceof Relation.FullJoin join) {
      all.addAll(join.on());
    }
    return all;
  }

  /** All that a group evaluates on its block's rows. */
  public static List<Expr> expressions(Relation.Group group) {
    List<Expr> expressions = Output.values(group.keys());
    group.calls().forEach(call -> expressions.addAll(Calls.expressions(call.value())));
    return expressions;
  }

  /** All that a window evaluates on its block's rows. */
  public static List<Expr> expressions(Relation.Window window) {
    List<Expr> expressions = new ArrayList<>(window.partitionBy());
    window.orderBy().forEach(key -> expressions.add(key.value()));
    window.calls().forEach(call -> expressions.addAll(Calls.expressions(call.value())));
    return expressions;
  }
}
