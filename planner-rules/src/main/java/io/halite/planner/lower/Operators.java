package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Calls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The parts of an operator, whatever its kind. */
public final class Operators {
  private Operators() {}

  /** Those that it evaluates itself. */
  public static List<Expr> expressions(Plan operator) {
    List<Expr> found = new ArrayList<>();
    if (operator instanceof Plan.Scan scan) {
      found.addAll(scan.conjuncts());
    } else if (operator instanceof Plan.Filter filter) {
      found.addAll(filter.conjuncts());
    } else if (operator instanceof Plan.Project project) {
      found.addAll(project.expressions());
    } else if (operator instanceof Plan.Join join) {
      found.addAll(join.conjuncts());
      join.keys().forEach(key -> Collections.addAll(found, key.probe(), key.build()));
    } else if (operator instanceof Plan.Unnest unnest) {
      found.add(unnest.expansion().list());
      found.addAll(unnest.expansion().conjuncts());
    } else if (operator instanceof Plan.Aggregate aggregate) {
      found.addAll(aggregate.keys());
      aggregate.calls().forEach(call -> found.addAll(Calls.expressions(call)));
    } else if (operator instanceof Plan.Window window) {
      window.calls().forEach(call -> found.addAll(Calls.expressions(call)));
    }
    return found;
  }

  /** The same operator over other rows of the same types. */
  static Plan withInputs(Plan operator, List<Plan> inputs) {
    if (operator instanceof Plan.Join join) {
      return join.withInputs(inputs.get(0), inputs.get(1));
    }
    if (operator instanceof Plan.Unary unary) {
      return unary.withInput(inputs.get(0));
    }
    return operator instanceof Plan.Union ? new Plan.Union(inputs) : operator;
  }
}
