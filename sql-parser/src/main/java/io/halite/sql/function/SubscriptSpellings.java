package io.halite.sql.function;

import static io.halite.engine.expr.Argument.ARRAY;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.INTERVAL;
import static io.halite.engine.expr.Argument.MOMENT;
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
 * PostgreSQL's functions of a list's positions, and series as lists. A list has one dimension, and
 * an empty one none.
 */
final class SubscriptSpellings {
  private static final String SERIES = HaliteOperators.OPERATOR + "generate_series";
  private static final String RANGE = HaliteOperators.OPERATOR + "range";

  private SubscriptSpellings() {}

  static List<Overload> all() {
    return List.of(
        spelling("array_length array_upper", call -> bound(call, length(call)), ARRAY, INTEGER),
        spelling(
            "array_lower", call -> bound(call, Exprs.literal(1L, DataType.BIGINT)), ARRAY, INTEGER),
        spelling(SERIES, call -> ArrayFunction.SERIES.call(call.all()), INTEGER, INTEGER, INTEGER),
        spelling(RANGE, call -> steps(call, DataType.BIGINT, false), INTEGER, INTEGER, INTEGER),
        spelling(SERIES, call -> steps(call, timeType(call), true), MOMENT, MOMENT, INTERVAL),
        spelling(RANGE, call -> steps(call, timeType(call), false), MOMENT, MOMENT, INTERVAL),
        spelling(
            HaliteOperators.OPERATOR + "subscripts",
            call -> upTo(bound(call, length(call))),
            ARRAY,
            INTEGER),
        spelling(HaliteOperators.OPERATOR + "numbered", SubscriptSpellings::numbered, ARRAY));
  }

  private static DataType timeType(Arguments call) {
    boolean zoned = call.all().stream().anyMatch(end -> end.type().equals(DataType.TIMESTAMP_TZ));
    return zoned ? DataType.TIMESTAMP_TZ : DataType.TIMESTAMP;
  }

  private static Expr steps(Arguments call, DataType type, boolean withStop) {
    // Only instants depend on the zone, and a model matches a query only in its own.
    String zone = type.equals(DataType.TIMESTAMP_TZ) ? call.zone().getId() : "Z";
    return ArrayFunction.STEPS.call(
        call.cast(call.get(0), type),
        call.cast(call.get(1), type),
        call.get(2),
        withStop ? Exprs.TRUE : Exprs.FALSE,
        Exprs.literal(zone));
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
