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

  private static Plan withInputs(Plan plan, List<Plan> inputs) {
    if (plan instanceof Plan.Join join) {
      return new Plan.Join(
          join.kind(), inputs.get(0), inputs.get(1), join.keys(), join.conjuncts(), join.outputs());
    }
    if (plan instanceof Plan.Unary unary) {
      return withInput(unary, inputs.get(0));
    }
    return plan instanceof Plan.Union ? new Plan.Union(inputs) : plan;
  }

  static Plan withInput(Plan.Unary plan, Plan input) {
    if (plan instanceof Plan.Filter filter) {
      return new Plan.Filter(input, filter.conjuncts());
    }
    if (plan instanceof Plan.Unnest unnest) {
      return new Plan.Unnest(input, unnest.expansion(), unnest.outputs());
    }
    if (plan instanceof Plan.Project project) {
      return new Plan.Project(input, project.expressions());
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      return new Plan.Aggregate(input, aggregate.keys(), aggregate.calls(), aggregate.partial());
    }
    if (plan instanceof Plan.Window window) {
      return new Plan.Window(input, window.partitionBy(), window.orderBy(), window.calls());
    }
    if (plan instanceof Plan.Sort sort) {
      return new Plan.Sort(input, sort.keys(), sort.limit());
    }
    return plan instanceof Plan.Limit limit
        ? new Plan.Limit(input, limit.offset(), limit.count())
        : new Plan.Shared(input);
  }
}
