package io.halite.engine.aggregate;

import io.halite.engine.expr.Expr;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate over an operator's input.
 *
 * @param filter the arguments are evaluated and aggregated only on rows where it is true
 * @param merging the one argument is a state of the function, not a raw value; a NULL adds nothing
 */
public record AggregateCall(
    AggregateFunction function, List<Expr> arguments, @Nullable Expr filter, boolean merging)
    implements Serializable {
  public AggregateCall {
    arguments = List.copyOf(arguments);
  }

  public static AggregateCall of(AggregateFunction function, List<Expr> arguments) {
    return new AggregateCall(function, arguments, null, false);
  }

  public static AggregateCall merge(AggregateFunction function, Expr state) {
    return new AggregateCall(function, List.of(state), null, true);
  }

  public AggregateCall withFunction(AggregateFunction replacement) {
    return new AggregateCall(replacement, arguments, filter, merging);
  }

  public AggregateCall withFilter(@Nullable Expr replacement) {
    return new AggregateCall(function, arguments, replacement, merging);
  }
}
