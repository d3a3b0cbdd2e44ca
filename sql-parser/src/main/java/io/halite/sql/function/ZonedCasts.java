package io.halite.sql.function;

import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.NestedCast;
import io.halite.engine.expr.NestedTypes;
import io.halite.engine.expr.Repeats;
import io.halite.engine.expr.TimeFunction;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiFunction;

/** Casts that spell out the time zone wherever an instant meets another type. */
final class ZonedCasts {
  private ZonedCasts() {}

  static Expr cast(Expr expr, DataType type, ZoneId zone) {
    DataType from = expr.type();
    if (from.equals(type) || Overload.isNull(expr)) {
      return Exprs.cast(expr, type);
    }
    if (type.isNested()) {
      return nested(expr, type, Cast.CAST, (member, wanted) -> cast(member, wanted, zone));
    }
    if (from.isNested() && type.kind() == TypeKind.VARCHAR) {
      return Exprs.cast(withInstantsAsText(expr, zone), type);
    }
    if (from.equals(NestedTypes.UNTYPED)) {
      return Exprs.cast(expr, type);
    }
    if (from.kind() == TypeKind.TIMESTAMP_TZ) {
      return type.kind() == TypeKind.VARCHAR
          ? TimeFunction.INSTANT_TO_TEXT.call(expr, TimeFunction.literal(zone))
          : Exprs.cast(TimeFunction.toLocal(expr, zone), type);
    }
    if (type.kind() != TypeKind.TIMESTAMP_TZ) {
      return Exprs.cast(expr, type);
    }
    // Text that is no timestamp goes on to the plain cast, which raises the error.
    return from.kind() == TypeKind.VARCHAR
        ? Repeats.expand(
            List.of(expr), text -> Exprs.coalesce(tryCast(text.get(0), type, zone), text.get(0)))
        : TimeFunction.fromLocal(Exprs.cast(expr, DataType.TIMESTAMP), zone);
  }

  /** A nested value that is written as text in the same way in every zone. */
  static Expr withInstantsAsText(Expr nested, ZoneId zone) {
    DataType type =
        NestedTypes.withLeaves(
            nested.type(), leaf -> leaf.kind() == TypeKind.TIMESTAMP_TZ ? DataType.VARCHAR : leaf);
    return cast(nested, type, zone);
  }

  /** Member by member. Text is first cut into the texts of its members. */
  private static Expr nested(
      Expr expr, DataType type, Cast fromText, BiFunction<Expr, DataType, Expr> members) {
    if (expr.type().kind() == TypeKind.VARCHAR) {
      return NestedCast.of(
          Exprs.call(fromText, NestedTypes.withLeaves(type, leaf -> DataType.VARCHAR), expr),
          type,
          members);
    }
    return expr.type().isNested() ? NestedCast.of(expr, type, members) : Exprs.cast(expr, type);
  }

  static Expr tryCast(Expr expr, DataType type, ZoneId zone) {
    if (type.isNested() && !Overload.isNull(expr)) {
      return nested(expr, type, Cast.TRY_CAST, (member, wanted) -> tryCast(member, wanted, zone));
    }
    if (expr.type().isNested()) {
      return cast(expr, type, zone);
    }
    if (expr.type().kind() == TypeKind.VARCHAR && type.kind() == TypeKind.TIMESTAMP_TZ) {
      return TimeFunction.TEXT_TO_INSTANT.call(expr, TimeFunction.literal(zone));
    }
    boolean zoned =
        expr.type().kind() == TypeKind.TIMESTAMP_TZ || type.kind() == TypeKind.TIMESTAMP_TZ;
    return zoned || Overload.isNull(expr)
        ? cast(expr, type, zone)
        : Exprs.call(Cast.TRY_CAST, type, expr);
  }

  /** A date or timestamp as a TIMESTAMP on a clock that never jumps. */
  static Expr utc(Expr time) {
    return cast(time, DataType.TIMESTAMP, ZoneOffset.UTC);
  }
}
