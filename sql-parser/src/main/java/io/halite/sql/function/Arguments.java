package io.halite.sql.function;

import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of a call, and the time zone in which it is made. */
record Arguments(List<Expr> all, ZoneId zone) {
  Expr get(int position) {
    return all.get(position);
  }

  /** Null unless the argument is a text literal. */
  @Nullable String text(int position) {
    return Exprs.valueOf(get(position)) instanceof String text ? text : null;
  }

  Expr cast(Expr expr, DataType type) {
    return ZonedCasts.cast(expr, type, zone);
  }

  /** The expressions in their common type. A NULL fits any. */
  List<Expr> unify(List<Expr> exprs) {
    DataType type =
        exprs.stream()
            .filter(expr -> !Overload.isNull(expr))
            .map(Expr::type)
            .reduce(CommonTypes::of)
            .orElseGet(() -> exprs.get(0).type());
    return exprs.stream().map(expr -> cast(unrounded(expr, type), type)).toList();
  }

  /** The value, unless it is a text column that the type would round, as '1.4' to 1. */
  static Expr unrounded(Expr value, DataType type) {
    if (type.isExact() && value.type().equals(DataType.VARCHAR) && !Exprs.isConstant(value)) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "cannot combine a VARCHAR column and an exact number; add a CAST");
    }
    return value;
  }

  List<Expr> unified() {
    return unify(all);
  }

  Expr compare(Comparison comparison) {
    return new Expr.Call(
        comparison,
        unified().stream().map(IntervalFunction::comparable).toList(),
        DataType.BOOLEAN);
  }
}
