package io.halite.sql.function;

import static io.halite.type.DataType.DOUBLE;

import io.halite.engine.aggregate.Count;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.summary.Statistic;
import io.halite.sql.function.Aggregates.Aggregator;
import java.util.List;

/** The least-squares line of {@code y} on {@code x}, over the rows that have both. */
record Regressions(Expr y, Expr x, Aggregator aggregator) {
  private static final Expr ZERO = Exprs.literal(0.0, DOUBLE);

  Expr count() {
    return aggregator.apply(new Count(), List.of(y, x));
  }

  Expr meanOfX() {
    return Aggregates.average(List.of(paired(x, y)), aggregator);
  }

  Expr meanOfY() {
    return Aggregates.average(List.of(paired(y, x)), aggregator);
  }

  Expr squaresOfX() {
    return Arithmetic.MULTIPLY.call(DOUBLE, count(), variance(x, y));
  }

  Expr squaresOfY() {
    return Arithmetic.MULTIPLY.call(DOUBLE, count(), variance(y, x));
  }

  Expr products() {
    return Arithmetic.MULTIPLY.call(DOUBLE, count(), ofBoth(Statistic.COVAR_POP));
  }

  Expr slope() {
    return unlessVertical(
        Arithmetic.DIVIDE.call(DOUBLE, ofBoth(Statistic.COVAR_POP), variance(x, y)));
  }

  Expr intercept() {
    return Arithmetic.SUBTRACT.call(
        DOUBLE, meanOfY(), Arithmetic.MULTIPLY.call(DOUBLE, slope(), meanOfX()));
  }

  /** A level line fits perfectly. */
  Expr determination() {
    Expr correlation = ofBoth(Statistic.CORR);
    return unlessVertical(
        Exprs.when(
            Exprs.equal(variance(y, x), ZERO),
            Exprs.literal(1.0, DOUBLE),
            Arithmetic.MULTIPLY.call(DOUBLE, correlation, correlation)));
  }

  private Expr unlessVertical(Expr value) {
    return Exprs.when(Exprs.equal(variance(x, y), ZERO), Exprs.nullOf(DOUBLE), value);
  }

  private Expr ofBoth(Statistic statistic) {
    return Statistics.of(statistic).apply(List.of(y, x), aggregator);
  }

  private Expr variance(Expr value, Expr other) {
    return Statistics.of(Statistic.VAR_POP).apply(List.of(paired(value, other)), aggregator);
  }

  private static Expr paired(Expr value, Expr other) {
    return Exprs.when(Exprs.isNotNull(other), value, Exprs.nullOf(value.type()));
  }
}
