package io.halite.planner.logical;

import io.halite.engine.expr.Exprs;
import java.util.function.Predicate;

/** Tells which relations could give other rows each time that they are computed. */
public final class Draws {
  private Draws() {}

  public static boolean isRandom(Relation relation) {
    return !References.evaluated(relation).stream().allMatch(Exprs::isDeterministic);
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

  /** Whether the relation passes the test, or any that it reads. */
  public static boolean holds(Relation relation, Predicate<Relation> test) {
    return test.test(relation)
        || relation.blocks().stream()
            .flatMap(block -> block.inputs().stream())
            .anyMatch(input -> holds(input.relation(), test));
  }
}
