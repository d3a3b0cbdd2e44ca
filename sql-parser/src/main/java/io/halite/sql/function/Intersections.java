package io.halite.sql.function;

import io.halite.engine.aggregate.IntersectCount;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.error.ErrorCode;
import io.halite.sql.function.Aggregates.Aggregator;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** INTERSECT_COUNT(id, d, ARRAY[a, b]) counts the ids that meet both d = a and d = b. */
final class Intersections {
  private Intersections() {}

  static Expr count(List<Expr> arguments, Aggregator aggregator) {
    Expr id = arguments.get(0);
    Expr dimension = arguments.get(1);
    List<Expr> inputs = new ArrayList<>(List.of(id));
    for (Expr value : Aggregates.elements(arguments.get(2))) {
      if (!value.type().equals(dimension.type())
          && CommonTypes.of(value.type(), dimension.type()).equals(DataType.TIMESTAMP_TZ)) {
        throw ErrorCode.TYPE_MISMATCH.error(
            "INTERSECT_COUNT needs both its dimension and its values to be TIMESTAMP WITH TIME ZONE, or neither");
      }
      inputs.add(Exprs.equal(dimension, value));
    }
    return aggregator.apply(new IntersectCount(id.type(), inputs.size() - 1), inputs);
  }
}
