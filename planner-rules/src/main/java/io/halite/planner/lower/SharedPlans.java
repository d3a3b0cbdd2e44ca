package io.halite.planner.lower;

import com.google.common.base.Equivalence;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Computes once each aggregate or window that a plan holds more than once, as from a WITH item.
 * Unlike {@link RepeatedDraws}, it lets each use have its own filters, columns and layout, so only
 * the finished plan shows which of them are the same.
 */
final class SharedPlans {
  /**
   * Each of two equal subqueries draws random values of its own. One that has several readers is
   * the same operator for them all, so what they compute from it may be shared too.
   *
   * @param draws the plan's operators that draw random values, compared by identity
   */
  private record Work(Plan plan, List<Equivalence.Wrapper<Plan>> draws) {
    static Work of(Plan plan) {
      Work work = new Work(plan, new ArrayList<>());
      work.addDraws(plan);
      return work;
    }

    private void addDraws(Plan part) {
      if (!Operators.expressions(part).stream().allMatch(Exprs::isDeterministic)) {
        draws.add(Equivalence.identity().wrap(part));
      }
      part.inputs().forEach(this::addDraws);
    }
  }

  private final Multiset<Work> uses = HashMultiset.create();
  private final Map<Work, Plan> shared = new HashMap<>();

  private SharedPlans() {}

  static Plan share(Plan plan) {
    SharedPlans plans = new SharedPlans();
    plans.count(plan);
    boolean repeats = plans.uses.size() > plans.uses.elementSet().size();
    return repeats ? plans.rebuild(plan) : plan;
  }

  /** Other operators are left apart, since each use may push its own join keys into their scans. */
  private static boolean isSharable(Plan plan) {
    return plan instanceof Plan.Aggregate
        || plan instanceof Plan.Window
        || plan instanceof Plan.Shared;
  }

  private void count(Plan plan) {
    if (!isSharable(plan) || uses.add(Work.of(plan), 1) == 0) {
      plan.inputs().forEach(this::count);
    }
  }

  private Plan rebuild(Plan plan) {
    Work work = isSharable(plan) ? Work.of(plan) : null;
    if (work == null || uses.count(work) < 2) {
      return Operators.withInputs(plan, Lists.map(plan.inputs(), this::rebuild));
    }
    Plan once = shared.get(work);
    if (once == null) {
      Plan rebuilt = Operators.withInputs(plan, Lists.map(plan.inputs(), this::rebuild));
      once = rebuilt instanceof Plan.Shared ? rebuilt : new Plan.Shared(rebuilt);
      shared.put(work, once);
    }
    return once;
  }
}
