package io.halite.planner.logical;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Reads and rewrites the expressions inside aggregate and window calls. */
public final class Calls {
  private Calls() {}

  public static AggregateCall map(AggregateCall call, UnaryOperator<Expr> rule) {
    Expr filter = call.filter();
    return new AggregateCall(
        call.function(),
        Lists.map(call.arguments(), rule),
        filter == null ? null : rule.apply(filter),
        call.merging());
  }

  public static WindowCall map(WindowCall call, UnaryOperator<Expr> rule) {
    if (call instanceof WindowCall.Aggregated aggregated) {
      return new WindowCall.Aggregated(
          aggregated.function(),
          Lists.map(aggregated.arguments(), rule),
          map(aggregated.frame(), rule),
          // Its one column is the call's own, and not the input's.
          Exprs.replace(
              aggregated.readout(), part -> Exprs.isConstant(part) ? rule.apply(part) : null));
    }
    WindowCall.Positional positional = (WindowCall.Positional) call;
    return new WindowCall.Positional(
        positional.function(),
        Lists.map(positional.arguments(), rule),
        map(positional.frame(), rule),
        positional.ignoreNulls(),
        positional.type());
  }

  private static WindowCall.Frame map(WindowCall.Frame frame, UnaryOperator<Expr> rule) {
    return new WindowCall.Frame(
        frame.byRows(), map(frame.start(), rule), map(frame.end(), rule), frame.exclusion());
  }

  private static WindowCall.Edge map(WindowCall.Edge edge, UnaryOperator<Expr> rule) {
    Expr value = edge.value();
    return value == null ? edge : new WindowCall.Edge(edge.kind(), rule.apply(value));
  }

  /** The call as SQL. A merge of states is written as the states. */
  public static String print(AggregateCall call, Function<Expr, String> printer) {
    String arguments =
        call.arguments().isEmpty() ? "*" : String.join(", ", Lists.map(call.arguments(), printer));
    String text;
    if (call.merging()) {
      text = arguments;
    } else if (call.function() instanceof Distinct distinct) {
      text = distinct.inner().name() + "(DISTINCT " + arguments + ")";
    } else {
      text = call.function().name() + "(" + arguments + ")";
    }
    Expr filter = call.filter();
    return filter == null ? text : text + " FILTER (WHERE " + printer.apply(filter) + ")";
  }

  /** The arguments, then any filter. */
  public static List<Expr> expressions(AggregateCall call) {
    Expr filter = call.filter();
    return filter == null ? call.arguments() : Lists.concat(call.arguments(), List.of(filter));
  }

  public static List<Expr> expressions(WindowCall call) {
    List<Expr> found = new ArrayList<>();
    map(
        call,
        expression -> {
          found.add(expression);
          return expression;
        });
    return found;
  }
}
