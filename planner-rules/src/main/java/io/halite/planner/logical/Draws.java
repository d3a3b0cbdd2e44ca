package io.halite.planner.logical;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import java.util.List;
import java.util.function.Predicate;

/** Tells which relations could give other rows each time that they are computed. */
public final class Draws {
  private Draws() {}

  public static boolean isRandom(Relation relation) {
    return anyIsRandom(References.evaluated(relation));
  }

  public static boolean isDraw(Relation relation) {
    return dependsOnOrder(relation) || isRandom(relation);
  }

  /** The same rows, fit for several readers: only a relation can be computed once for them all. */
  public static Select repeatable(Select rows, ColumnIds ids) {
    return anyIsRandom(References.evaluated(rows)) ? Select.of(rows.materialize(ids)) : rows;
  }

  public static boolean isLimited(Relation relation) {
    return relation instanceof Relation.Top top && (top.fetch() != null || top.offset() != null);
  }

  /** Threads deliver rows in any order, which decides ties and the last digits of a sum. */
  public static boolean dependsOnOrder(Relation relation) {
    return isLimited(relation)
        || relation instanceof Relation.Window
        || (relation instanceof Relation.Group group
            && group.calls().stream().anyMatch(call -> call.value().function().dependsOnOrder()));
  }

  /** Whether it, or any relation that it reads, evaluates a random value. */
  public static boolean holdsRandom(Select select) {
    return anyIsRandom(References.evaluated(select)) || holds(select.block(), Draws::isRandom);
  }

  private static boolean anyIsRandom(List<Expr> expressions) {
    return !expressions.stream().allMatch(Exprs::isDeterministic);
  }

  /** Whether any relation that the block reads, at any depth, passes the test. */
  public static boolean holds(Block block, Predicate<Relation> test) {
    return block.relations().stream().anyMatch(test);
  }
}
