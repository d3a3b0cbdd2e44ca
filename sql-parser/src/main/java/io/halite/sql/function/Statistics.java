package io.halite.sql.function;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.Simplifier;
import io.halite.engine.sort.SortKey;
import io.halite.engine.summary.Estimate.Side;
import io.halite.engine.summary.FrequentValues;
import io.halite.engine.summary.ListStatistic;
import io.halite.engine.summary.Moments;
import io.halite.engine.summary.OrderedValues;
import io.halite.engine.summary.OrderedValues.Part;
import io.halite.engine.summary.QuantileSketch;
import io.halite.engine.summary.Reading;
import io.halite.engine.summary.SortedNumbers;
import io.halite.engine.summary.SortedNumbers.Quantile;
import io.halite.engine.summary.Statistic;
import io.halite.error.ErrorCode;
import io.halite.sql.function.Aggregates.Aggregator;
import io.halite.sql.function.Aggregates.Expansion;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The aggregates that are read from a state which others share, so that one stored measure serves
 * them all.
 */
final class Statistics {
  private static final int FRACTIONS_WORTH_NO_SORT = 5;

  private Statistics() {}

  static Expansion of(Statistic statistic) {
    return (arguments, aggregator) -> {
      Moments moments = new Moments(arguments.stream().map(Expr::type).toList());
      return Exprs.call(statistic, DataType.DOUBLE, aggregator.apply(moments, arguments));
    };
  }

  static Expr approximatePercentile(List<Expr> arguments, Aggregator aggregator) {
    Reading reading = new QuantileSketch.Percentile(Side.BEST);
    return fractions(new QuantileSketch(), reading, arguments.get(0), arguments.get(1), aggregator);
  }

  static Expr median(List<Expr> arguments, Aggregator aggregator) {
    List<Expr> half = List.of(arguments.get(0), Exprs.literal(0.5, DataType.DOUBLE));
    return half.get(0).type().equals(DataType.VARCHAR)
        ? discrete(half, aggregator)
        : continuous(half, aggregator);
  }

  static Expr mode(List<Expr> arguments, Aggregator aggregator) {
    return Exprs.call(
        ListStatistic.LIST_MODE,
        arguments.get(0).type(),
        sorted(arguments.get(0), Part.COMMONEST, aggregator));
  }

  private static Expr sorted(Expr value, Part wanted, Aggregator aggregator) {
    return aggregator.apply(
        new OrderedValues(value.type(), List.of(SortKey.ascending(0)), true, wanted),
        List.of(value));
  }

  /** For values that a long or a double cannot hold. */
  private static Expr ofSorted(
      ListStatistic statistic, List<Expr> arguments, Aggregator aggregator) {
    Expr sorted = sorted(arguments.get(0), Part.ALL, aggregator);
    return atEach(
        arguments.get(1),
        sorted,
        fraction -> Exprs.call(statistic, arguments.get(0).type(), sorted, fraction));
  }

  /** Between two integers there may be a fraction, and between two dates a time. */
  static Expr continuous(List<Expr> arguments, Aggregator aggregator) {
    Expr value = arguments.get(0);
    DataType type = value.type();
    if (type.isWide() && type.scale() > 0) {
      return ofSorted(ListStatistic.LIST_QUANTILE_CONT, arguments, aggregator);
    }
    if (type.isInteger() || type.isWide()) {
      type = DataType.DOUBLE;
    } else if (type.kind() == TypeKind.DATE) {
      type = DataType.TIMESTAMP;
    }
    return fractions(
        numbers(arguments.get(1)),
        Quantile.QUANTILE_CONT,
        Exprs.cast(value, type),
        arguments.get(1),
        aggregator);
  }

  static Expr discrete(List<Expr> arguments, Aggregator aggregator) {
    Expr value = arguments.get(0);
    if (value.type().isWide()
        || value.type().kind().representation() == TypeKind.Representation.OBJECT) {
      return ofSorted(ListStatistic.LIST_QUANTILE_DISC, arguments, aggregator);
    }
    return fractions(
        numbers(arguments.get(1)), Quantile.QUANTILE_DISC, value, arguments.get(1), aggregator);
  }

  private static SortedNumbers numbers(Expr fractions) {
    return new SortedNumbers(
        /* sortsResult= */ fractions.type().kind() == TypeKind.ARRAY
            && (!isWrittenOut(fractions)
                || Aggregates.elements(fractions).size() > FRACTIONS_WORTH_NO_SORT));
  }

  private static boolean isWrittenOut(Expr array) {
    return Exprs.isCall(array, ArrayFunction.MAKE_ARRAY) || Exprs.valueOf(array) != null;
  }

  static Expr top(List<Expr> arguments, Aggregator aggregator) {
    Expr value = arguments.get(0);
    return read(
        new FrequentValues.Top(Side.BEST),
        DataType.array(value.type()),
        aggregator.apply(new FrequentValues(), List.of(value)),
        arguments.get(1));
  }

  private static Expr fractions(
      AggregateFunction function, Reading reading, Expr value, Expr wanted, Aggregator aggregator) {
    DataType type = value.type();
    Expr number = IntervalSpellings.isInterval(value) ? IntervalSpellings.length(value) : value;
    if (number.type().kind().representation() == TypeKind.Representation.OBJECT
        || type.equals(DataType.BOOLEAN)) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "a percentile needs numbers, dates or times, not " + type);
    }
    Expr state = aggregator.apply(function, List.of(number));
    return atEach(wanted, state, fraction -> read(reading, type, state, fraction));
  }

  /** An array of fractions gives an array of values. */
  private static Expr atEach(Expr wanted, Expr state, UnaryOperator<Expr> read) {
    if (wanted.type().kind() != TypeKind.ARRAY) {
      return read.apply(Exprs.cast(wanted, DataType.DOUBLE));
    }
    Expr values =
        ArrayFunction.MAKE_ARRAY.call(
            Aggregates.elements(wanted).stream()
                .map(fraction -> read.apply(Exprs.cast(fraction, DataType.DOUBLE)))
                .toList());
    return Exprs.when(Exprs.isNotNull(state), values, Exprs.nullOf(values.type()));
  }

  private static Expr read(Reading reading, DataType type, Expr state, Expr setting) {
    Object known = Exprs.valueOf(Simplifier.simplify(setting));
    if (known != null) {
      reading.check(known);
    }
    return type.equals(DataType.INTERVAL)
        ? IntervalFunction.TIME_SPAN.call(Exprs.call(reading, DataType.BIGINT, state, setting))
        : Exprs.call(reading, type, state, setting);
  }
}
