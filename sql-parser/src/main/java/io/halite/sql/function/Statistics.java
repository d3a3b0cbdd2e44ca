package io.halite.sql.function;

import io.halite.engine.aggregate.Comoment;
import io.halite.engine.aggregate.Count;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.MathFunction;
import io.halite.sql.function.Aggregates.Aggregator;
import io.halite.type.DataType;
import java.util.List;

/** Variance and its relatives over {@link Comoment}, so that one stored measure serves several. */
final class Statistics {
  /** The degrees of freedom that each kind of estimate gives up. */
  static final int POPULATION = 0;

  static final int SAMPLE = 1;

  private static final Expr NULL = Exprs.nullOf(DataType.DOUBLE);

  private Statistics() {}

  /** Of two arguments, or of one with itself, which is its variance. */
  static Expr covariance(List<Expr> arguments, Aggregator aggregator, int lost) {
    Expr moment = moment(arguments.get(0), arguments.get(arguments.size() - 1), aggregator);
    Expr rows = aggregator.apply(new Count(), arguments);
    Expr freedom = Arithmetic.SUBTRACT.call(DataType.BIGINT, rows, Exprs.literal(lost));
    return Exprs.when(
        Exprs.compare(Comparison.GREATER, freedom, Exprs.literal(0)),
        Arithmetic.DIVIDE.call(DataType.DOUBLE, moment, freedom),
        NULL);
  }

  static Expr deviation(List<Expr> arguments, Aggregator aggregator, int lost) {
    return MathFunction.SQRT.call(covariance(arguments, aggregator, lost));
  }

  /** NaN where either argument does not vary, as in DuckDB. */
  static Expr correlation(List<Expr> arguments, Aggregator aggregator) {
    Expr first = arguments.get(0);
    Expr second = arguments.get(1);
    Expr scale =
        Arithmetic.MULTIPLY.call(
            DataType.DOUBLE, spread(first, second, aggregator), spread(second, first, aggregator));
    return Exprs.when(
        Exprs.equal(scale, Exprs.literal(0)),
        Exprs.literal(Double.NaN, DataType.DOUBLE),
        Arithmetic.DIVIDE.call(DataType.DOUBLE, moment(first, second, aggregator), scale));
  }

  private static Expr spread(Expr value, Expr partner, Aggregator aggregator) {
    Expr paired = Exprs.when(Exprs.isNotNull(partner), Exprs.cast(value, DataType.DOUBLE), NULL);
    return MathFunction.SQRT.call(moment(paired, paired, aggregator));
  }

  private static Expr moment(Expr first, Expr second, Aggregator aggregator) {
    return aggregator.apply(
        new Comoment(),
        List.of(Exprs.cast(first, DataType.DOUBLE), Exprs.cast(second, DataType.DOUBLE)));
  }
}
