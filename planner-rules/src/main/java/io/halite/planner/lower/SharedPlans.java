package io.halite.planner.lower;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes once each aggregate that a plan holds more than once, as from a WITH item. */
final class SharedPlans {
  private final Multiset<Plan> uses = HashMultiset.create();
  private final Map<Plan, Plan> shared = new HashMap<>();

  private SharedPlans() {}

  static Plan share(Plan plan) {
    SharedPlans plans = new SharedPlans();
    plans.count(plan);
    return plans.uses.size() == plans.uses.elementSet().size() ? plan : plans.rebuild(plan);
  }

  /** Other operators are left apart, since each use may push its own join keys into their scans. */
  private static boolean isSharable(Plan plan) {
    return plan instanceof Plan.Aggregate || plan instanceof Plan.Shared;
  }

  private void count(Plan plan) {
    if (!isSharable(plan) || uses.add(plan, 1) == 0) {
      plan.inputs().forEach(this::count);
    }
  }

  private Plan rebuild(Plan plan) {
    if (!isSharable(plan) || uses.count(plan) < 2) {
      return withInputs(plan, Lists.map(plan.inputs(), this::rebuild));
    }
    Plan once = shared.get(plan);
    if (once == null) {
      Plan rebuilt = withInputs(plan, Lists.map(plan.inputs(), this::rebuild));
      once = rebuilt instanceof Plan.Shared ? rebuilt : new Plan.Shared(rebuilt);
      shared.put(plan, once);
    }
    return once;
  }

  static Plan withInputs(Plan plan, List<Plan> inputs) {
    if (plan instanceof Plan.Join join) {
      return join.withInputs(inputs.get(0), inputs.get(1));
    }
    if (plan instanceof Plan.Unary unary) {
      return unary.withInput(inputs.get(0));
    }
    return plan instanceof Plan.Union ? new Plan.Union(inputs) : plan;
  }
}
