package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Draws;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * Computes once each relation that the user wrote once, that a plan reads several times, and that
 * {@link Draws could give other rows each time}. A relation is read again for each use of its name,
 * for the values that a correlated subquery takes from it, and for each part of a routed block.
 */
final class RepeatedDraws {
  private static final List<List<Expr>> UNFILTERED = List.of(List.of());

  private final Select query;

  /** With the conjuncts that each of its readers applies. */
  private final IdentityHashMap<Relation, List<List<Expr>>> draws = new IdentityHashMap<>(0);

  private final IdentityHashMap<Relation, Planned> planned = new IdentityHashMap<>(0);

  RepeatedDraws(Select query) {
    this.query = query;
    find(List.of(query.block()), Draws::isDraw);
    if (!draws.isEmpty()) {
      ReaderFilters filters = new ReaderFilters(query.block());
      draws.replaceAll((relation, none) -> filters.of(relation));
    }
  }

  /**
   * Finds those of some routed blocks, which are about to be planned. An aggregate or a window must
   * get the filters that it would with indexes off, or its errors could differ. {@link SharedPlans}
   * then finds their plans equal.
   */
  void findInRouted(List<Block> blocks) {
    find(blocks, rows -> Draws.isLimited(rows) || Draws.isRandom(rows));
  }

  private void find(List<Block> blocks, Predicate<Relation> isDraw) {
    find(blocks, isDraw, new IdentityHashMap<>(4));
  }

  /** On its second visit, all that a relation holds has its second too. */
  private void find(
      List<Block> blocks, Predicate<Relation> isDraw, IdentityHashMap<Relation, Integer> visits) {
    for (Block block : blocks) {
      for (Input input : block.inputs()) {
        Relation relation = input.relation();
        List<Block> inner = relation.blocks();
        int visit = inner.isEmpty() ? 0 : visits.merge(relation, 1, Integer::sum);
        // Each plan of a recursion has rounds of its own, so nothing in it is shared with another.
        if (visit == 2
            && (relation instanceof Relation.Recursion
                ? Draws.holds(Block.of(relation), isDraw)
                : isDraw.test(relation))) {
          draws.putIfAbsent(relation, UNFILTERED);
        }
        if (visit <= 2) {
          find(inner, isDraw, visits);
        }
      }
    }
  }

  boolean has(Relation relation) {
    return draws.containsKey(relation);
  }

  /**
   * {@code planner} is given every column that some reader may need, and each reader's conjuncts,
   * not yet bound.
   */
  Planned planOnce(Relation relation, BiFunction<BitSet, List<List<Expr>>, Planned> planner) {
    Planned known = planned.get(relation);
    if (known == null) {
      BitSet read = Exprs.columns(References.evaluated(query));
      query.block().relations().forEach(each -> read.or(Exprs.columns(References.evaluated(each))));
      read.and(relation.columnIds());
      Planned rows = planner.apply(read, draws.getOrDefault(relation, UNFILTERED));
      known = new Planned(new Plan.Shared(rows.plan()), rows.ids(), rows.estimate());
      planned.put(relation, known);
    }
    return known;
  }
}
