package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Constraints;
import io.halite.engine.plan.Plan;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Finds damage in the built files that a plan reads, before the plan gets to them. */
public final class Inspection {
  private Inspection() {}

  /** Whether a plan has read all that it will by the time of its first row. */
  public static boolean readsAllFirst(Plan plan) {
    return plan instanceof Plan.Sort
        || (plan instanceof Plan.Aggregate aggregate && !aggregate.partial())
        || (plan instanceof Plan.Unary unary && readsAllFirst(unary.input()));
  }

  /** Fails as reading a damaged file would. */
  public static void verify(Plan plan, Execution execution) {
    Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Plan> left = new ArrayDeque<>(List.of(plan));
    while (!left.isEmpty()) {
      Plan next = left.pop();
      if (seen.add(next)) {
        left.addAll(next.inputs());
        if (next instanceof Plan.Scan scan) {
          scan.source().verify(Constraints.byColumn(scan.conjuncts()), execution);
        }
      }
    }
  }
}
