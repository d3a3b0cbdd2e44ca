package io.halite.sql.function;

import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.sort.SortKey;
import io.halite.engine.summary.OrderedValues;
import io.halite.engine.summary.OrderedValues.Part;
import io.halite.sql.function.Aggregates.Aggregator;
import java.util.ArrayList;
import java.util.List;

/** ARRAY_AGG and STRING_AGG. The parser has put any ORDER BY after their own arguments. */
final class Listings {
  private Listings() {}

  static Expr array(List<Expr> arguments, Aggregator aggregator) {
    return list(arguments, 1, false, Part.ALL, aggregator);
  }

  /** FIRST and LAST, which keep a NULL. */
  static Aggregates.Expansion element(long position) {
    Part end = position == 1 ? Part.FIRST : position == -1 ? Part.LAST : Part.ALL;
    return (arguments, aggregator) ->
        ArrayFunction.ELEMENT.call(
            list(arguments, 1, false, end, aggregator), Exprs.literal(position));
  }

  static Expr text(List<Expr> arguments, Aggregator aggregator) {
    return ArrayFunction.ARRAY_TO_STRING.call(
        list(arguments, 2, true, Part.ALL, aggregator), arguments.get(1));
  }

  private static Expr list(
      List<Expr> arguments, int own, boolean ignoresNulls, Part wanted, Aggregator aggregator) {
    List<Expr> inputs = new ArrayList<>(arguments.subList(0, 1));
    List<SortKey> order = new ArrayList<>();
    for (int i = own; i < arguments.size(); i += 2) {
      // While only the type is being inferred, a column stands in for the text.
      String direction = Exprs.valueOf(arguments.get(i)) instanceof String text ? text : "";
      order.add(
          new SortKey(
              inputs.size(),
              direction.contains(HaliteOperators.DESCENDING),
              direction.contains(HaliteOperators.NULLS_FIRST)));
      inputs.add(IntervalFunction.comparable(arguments.get(i + 1)));
    }
    return aggregator.apply(
        new OrderedValues(inputs.get(0).type(), order, ignoresNulls, wanted), inputs);
  }
}
