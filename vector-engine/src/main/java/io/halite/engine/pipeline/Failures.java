package io.halite.engine.pipeline;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.BitmapCount;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.SingleValue;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import java.util.List;

/**
 * Which operators can raise an error on some row. A join must not spare them any: which of its
 * sides is read first depends on estimates, and so on whether an index is used.
 */
final class Failures {
  private Failures() {}

  static boolean anywhere(Plan plan) {
    return inOperator(plan)
        || (plan instanceof Plan.Aggregate aggregate && inGroup(aggregate))
        || plan.inputs().stream().anyMatch(Failures::anywhere);
  }

  /** The same, or in a recursion, which a filter on its rows cannot spare but an idle join can. */
  static boolean whenRun(Plan plan) {
    return anywhere(plan) || recurses(plan);
  }

  private static boolean recurses(Plan plan) {
    return (plan instanceof Plan.Scan scan && scan.source() instanceof RecursiveSource)
        || plan.inputs().stream().anyMatch(Failures::recurses);
  }

  static boolean inOperator(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return inAny(scan.conjuncts());
    }
    if (plan instanceof Plan.Filter filter) {
      return inAny(filter.conjuncts());
    }
    if (plan instanceof Plan.Project project) {
      return inAny(project.expressions());
    }
    if (plan instanceof Plan.Unnest unnest) {
      return Exprs.canFail(unnest.expansion().list()) || inAny(unnest.expansion().conjuncts());
    }
    if (plan instanceof Plan.Join join) {
      return inAny(join.conjuncts()) || join.keys().stream().anyMatch(Plan.JoinKey::canFail);
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      return inAny(aggregate.keys()) || aggregate.calls().stream().anyMatch(Failures::inCall);
    }
    return plan instanceof Plan.Window window && window.calls().stream().anyMatch(Failures::inCall);
  }

  /** Whether some group's result might be an error, as a sum past 38 digits is. */
  static boolean inGroup(Plan.Aggregate aggregate) {
    return !aggregate.calls().stream().allMatch(call -> isTotal(call.function()));
  }

  private static boolean isTotal(AggregateFunction function) {
    if (function instanceof Distinct distinct) {
      return isTotal(distinct.inner());
    }
    return function instanceof Count
        || function instanceof BitmapCount
        || function instanceof Extreme
        || (function instanceof Sum sum && !sum.argument().isWide());
  }

  private static boolean inCall(AggregateCall call) {
    return call.function() instanceof SingleValue
        || inAny(call.arguments())
        || (call.filter() != null && Exprs.canFail(call.filter()));
  }

  private static boolean inCall(WindowCall call) {
    // An offset may be negative, and so may a number of tiles.
    return inAny(call.arguments())
        || call.frame().start().value() != null
        || call.frame().end().value() != null
        || (call instanceof WindowCall.Positional positional
            && positional.function() == WindowCall.Function.NTILE)
        || (call instanceof WindowCall.Aggregated aggregated
            && (Exprs.canFail(aggregated.readout()) || !isTotal(aggregated.function())));
  }

  private static boolean inAny(List<Expr> expressions) {
    for (Expr expression : expressions) {
      if (Exprs.canFail(expression)) {
        return true;
      }
    }
    return false;
  }
}
