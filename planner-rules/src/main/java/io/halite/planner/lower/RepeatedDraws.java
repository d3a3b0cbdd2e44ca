package io.halite.planner.lower;

import com.google.common.collect.Sets;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Computes once each subquery that the user wrote once, that a plan reads several times, and that
 * could give other rows each time: one with a LIMIT or a random value. A subquery is read again for
 * each part of a routed block, and for the values that a correlated subquery takes from it.
 */
final class RepeatedDraws {
  private final Select query;
  private final Set<Relation> draws = Sets.newIdentityHashSet();
  private final IdentityHashMap<Relation, Planned> planned = new IdentityHashMap<>(0);

  RepeatedDraws(Select query) {
    this.query = query;
  }

  /** Finds those of some blocks, which are about to be planned. */
  void findIn(List<Block> blocks) {
    find(blocks, new IdentityHashMap<>(4));
  }

  /** On its second visit, all that a relation holds has its second too. */
  private void find(List<Block> blocks, IdentityHashMap<Relation, Integer> visits) {
    for (Block block : blocks) {
      for (Input input : block.inputs()) {
        Relation relation = input.relation();
        List<Block> inner = relation.blocks();
        int visit = inner.isEmpty() ? 0 : visits.merge(relation, 1, Integer::sum);
        if (visit == 2 && isDraw(relation)) {
          draws.add(relation);
        }
        if (visit <= 2) {
          find(inner, visits);
        }
      }
    }
  }

  private static boolean isDraw(Relation relation) {
    // Each plan of a recursion has rounds of its own, so nothing in it can be shared with another.
    return relation instanceof Relation.Recursion ? holdsDraw(relation) : drawsItself(relation);
  }

  private static boolean holdsDraw(Relation relation) {
    return drawsItself(relation)
        || relation.blocks().stream()
            .flatMap(block -> block.inputs().stream())
            .anyMatch(input -> holdsDraw(input.relation()));
  }

  private static boolean drawsItself(Relation relation) {
    return (relation instanceof Relation.Top top && (top.fetch() != null || top.offset() != null))
        || !expressions(relation).stream().allMatch(Exprs::isDeterministic);
  }

  boolean has(Relation relation) {
    return draws.contains(relation);
  }

  /** {@code planner} is given every column that some reader may need. */
  Planned planOnce(Relation relation, Function<BitSet, Planned> planner) {
    Planned known = planned.get(relation);
    if (known == null) {
      BitSet read = Exprs.columns(Lists.concat(query.fields(), conditions(query.block())));
      addColumnsRead(query.block(), read, Sets.newIdentityHashSet());
      read.and(relation.columnIds());
      Planned rows = planner.apply(read);
      known = new Planned(new Plan.Shared(rows.plan()), rows.ids(), rows.estimate());
      planned.put(relation, known);
    }
    return known;
  }

  private static void addColumnsRead(Block block, BitSet read, Set<Relation> visited) {
    for (Input input : block.inputs()) {
      if (visited.add(input.relation())) {
        read.or(Exprs.columns(expressions(input.relation())));
        input.relation().blocks().forEach(inner -> addColumnsRead(inner, read, visited));
      }
    }
  }

  /** All that a relation and its blocks evaluate, but not the relations in those. */
  private static List<Expr> expressions(Relation relation) {
    List<Expr> all = new ArrayList<>();
    relation.blocks().forEach(block -> all.addAll(conditions(block)));
    if (relation instanceof Relation.Union union) {
      union.branches().forEach(branch -> all.addAll(branch.fields()));
    } else if (relation instanceof Relation.Recursion recursion) {
      all.addAll(Lists.concat(recursion.seed().fields(), recursion.step().fields()));
    } else if (relation instanceof Relation.Group group) {
      all.addAll(References.expressions(group));
    } else if (relation instanceof Relation.Window window) {
      all.addAll(References.expressions(window));
    } else if (relation instanceof Relation.Top top) {
      all.addAll(Lists.map(top.orderBy(), Relation.OrderKey::value));
    } else if (relation instanceof Relation.Unnest unnest) {
      all.add(unnest.list());
    } else if (relation instanceof Relation.FullJoin join) {
      all.addAll(join.on());
    }
    return all;
  }

  private static List<Expr> conditions(Block block) {
    List<Expr> all = new ArrayList<>(block.conjuncts());
    block.inputs().forEach(input -> all.addAll(input.on()));
    return all;
  }
}
