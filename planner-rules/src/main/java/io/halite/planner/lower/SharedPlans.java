package io.halite.planner.lower;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Lists;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Computes once each aggregate or window that a plan holds more than once, as from a WITH item.
 * Unlike {@link RepeatedDraws}, it lets each use have its own filters, columns and layout, so only
 * the finished plan shows which of them are the same.
 */
final class SharedPlans {
  private final Multiset<Plan> uses = HashMultiset.create();
  private final Map<Plan, Plan> shared = new HashMap<>();

  private SharedPlans() {}

  static Plan share(Plan plan) {
    SharedPlans plans = new SharedPlans();
    plans.count(plan);
    boolean repeats = plans.uses.size() > plans.uses.elementSet().size();
    return repeats && !hasEqualDraws(plan, new HashMap<>()) ? plans.rebuild(plan) : plan;
  }

  /** Other operators are left apart, since each use may push its own join keys into their scans. */
  private static boolean isSharable(Plan plan) {
    return plan instanceof Plan.Aggregate
        || plan instanceof Plan.Window
        || plan instanceof Plan.Shared;
  }

  private void count(Plan plan) {
    if (!isSharable(plan) || uses.add(plan, 1) == 0) {
      plan.inputs().forEach(this::count);
    }
  }

  private Plan rebuild(Plan plan) {
    if (!isSharable(plan) || uses.count(plan) < 2) {
      return Operators.withInputs(plan, Lists.map(plan.inputs(), this::rebuild));
    }
    Plan once = shared.get(plan);
    if (once == null) {
      Plan rebuilt = Operators.withInputs(plan, Lists.map(plan.inputs(), this::rebuild));
      once = rebuilt instanceof Plan.Shared ? rebuilt : new Plan.Shared(rebuilt);
      shared.put(plan, once);
    }
    return once;
  }

  /**
   * Each of two equal subqueries draws random values of its own. One that has several readers is
   * the same operator for them all, so what they compute from it may be shared too.
   */
  private static boolean hasEqualDraws(Plan plan, Map<Plan, Plan> draws) {
    if (!Operators.expressions(plan).stream().allMatch(Exprs::isDeterministic)
        && isAnother(draws.putIfAbsent(plan, plan), plan)) {
      return true;
    }
    return plan.inputs().stream().anyMatch(input -> hasEqualDraws(input, draws));
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isAnother(@Nullable Plan equal, Plan plan) {
    return equal != null && equal != plan;
  }
}
