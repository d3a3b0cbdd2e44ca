package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.planner.logical.Substitution;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The conjuncts that each reader of a relation applies to its rows, also through projections. */
final class ReaderFilters {
  private final IdentityHashMap<Relation, Set<List<Expr>>> filters = new IdentityHashMap<>();

  ReaderFilters(Block query) {
    visit(query);
  }

  /** A row that passes none of these lists is of no use to the query. */
  List<List<Expr>> of(Relation relation) {
    return List.copyOf(filters.getOrDefault(relation, Set.of(List.of())));
  }

  private void visit(Block block) {
    for (Input input : block.inputs()) {
      Relation relation = input.relation();
      BitSet columns = relation.columnIds();
      List<Expr> own =
          Lists.filter(
              input.isInner() ? block.conjuncts() : input.on(),
              conjunct -> Conjuncts.isWithin(conjunct, columns));
      Set<List<Expr>> known = filters.computeIfAbsent(relation, absent -> new LinkedHashSet<>());
      boolean isFirst = known.isEmpty();
      boolean isNew = known.add(own);
      if (relation instanceof Relation.Union union && isNew) {
        for (Select branch : union.branches()) {
          // A second filter stands for none, so that the visits do not multiply with each level.
          List<Expr> passed = isFirst ? own : List.of();
          visit(
              branch
                  .block()
                  .where(Lists.map(passed, Substitution.of(union.columns(), branch.fields()))));
        }
      } else if (isFirst) {
        relation.blocks().forEach(this::visit);
      }
    }
  }
}
