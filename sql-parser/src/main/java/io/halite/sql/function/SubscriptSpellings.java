package io.halite.sql.function;

import static io.halite.engine.expr.Argument.ARRAY;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.sql.function.Overload.spelling;

import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.NestedFunction;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;

/**
 * PostgreSQL's functions of a list's positions. A list has one dimension, and an empty one none.
 */
final class SubscriptSpellings {
  private SubscriptSpellings() {}

  static List<Overload> all() {
    return List.of(
        spelling("array_length array_upper", call -> bound(call, length(call)), ARRAY, INTEGER),
        spelling(
            "array_lower", call -> bound(call, Exprs.literal(1L, DataType.BIGINT)), ARRAY, INTEGER),
        spelling(
            HaliteOperators.OPERATOR + "series",
            call -> ArrayFunction.SERIES.call(call.all()),
            INTEGER,
            INTEGER,
            INTEGER),
        spelling(
            HaliteOperators.OPERATOR + "subscripts",
            call -> upTo(bound(call, length(call))),
            ARRAY,
            INTEGER),
        spelling(HaliteOperators.OPERATOR + "numbered", SubscriptSpellings::numbered, ARRAY));
  }

  private static Expr length(Arguments call) {
    return ArrayFunction.CARDINALITY.call(call.get(0));
  }

  private static Expr bound(Arguments call, Expr bound) {
    return Exprs.when(
        Exprs.and(
            Exprs.equal(call.get(1), Exprs.literal(1)),
            Exprs.compare(Comparison.GREATER, length(call), Exprs.literal(0))),
        bound,
        Exprs.nullOf(DataType.BIGINT));
  }

  private static Expr upTo(Expr last) {
    Expr one = Exprs.literal(1L, DataType.BIGINT);
    return ArrayFunction.SERIES.call(one, last, one);
  }

  /** Each element as {@code x}, with its position as {@code n}. */
  private static Expr numbered(Arguments call) {
    Expr list = call.get(0);
    List<Column> fields =
        List.of(new Column("x", list.type().element()), new Column("n", DataType.BIGINT));
    return call.cast(
        NestedFunction.ARRAY_ZIP.call(list, upTo(length(call))),
        DataType.array(DataType.struct(fields)));
  }
}
