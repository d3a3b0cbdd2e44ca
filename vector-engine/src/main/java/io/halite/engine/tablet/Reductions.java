package io.halite.engine.tablet;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.FromValues;
import io.halite.engine.aggregate.Groups;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** An aggregate, or a sort with a limit, as the three kinds of node in a serving tree. */
public final class Reductions {
  /** Every tablet sends this many rows, so a longer list is sooner made in one place. */
  private static final long MOST_TOP_ROWS = 100_000;

  private Reductions() {}

  static boolean reduces(Plan plan) {
    return plan instanceof Plan.Aggregate
        || (plan instanceof Plan.Sort sort && sort.limit() > 0 && sort.limit() <= MOST_TOP_ROWS);
  }

  /** Gives the partial result of some of the operator's input. */
  public static Plan leaf(Plan operator, Plan rows) {
    if (operator instanceof Plan.Aggregate aggregate) {
      List<AggregateCall> calls =
          aggregate.calls().stream()
              .map(call -> call.withFunction(FromValues.portable(call.function())))
              .toList();
      return new Plan.Aggregate(rows, aggregate.keys(), calls, /* partial= */ true);
    }
    return ((Plan.Unary) operator).withInput(rows);
  }

  /** Makes one partial result of several, given the plan of a leaf. */
  public static Plan merge(Plan leaf, Plan parts) {
    return leaf instanceof Plan.Aggregate aggregate
        ? merging(aggregate, parts, /* partial= */ true)
        : ((Plan.Unary) leaf).withInput(parts);
  }

  /** Gives the operator's own rows, from partial results. */
  public static Plan root(Plan operator, Plan parts) {
    return operator instanceof Plan.Aggregate aggregate
        ? merging(aggregate, parts, aggregate.partial())
        : ((Plan.Unary) operator).withInput(parts);
  }

  private static Plan merging(Plan.Aggregate aggregate, Plan parts, boolean partial) {
    List<AggregateFunction> functions =
        aggregate.calls().stream().map(call -> FromValues.portable(call.function())).toList();
    Groups groups = Groups.merging(Exprs.types(aggregate.keys()), functions);
    List<AggregateCall> calls = new ArrayList<>(groups.calls());
    for (int i = 0; i < calls.size(); i++) {
      AggregateFunction wanted = aggregate.calls().get(i).function();
      if (wanted.dictionary() != null) {
        calls.set(i, AggregateCall.of(new FromValues(wanted), calls.get(i).arguments()));
      }
    }
    return new Plan.Aggregate(parts, groups.keys(), calls, partial);
  }
}
