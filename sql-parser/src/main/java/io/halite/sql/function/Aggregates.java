package io.halite.sql.function;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.ARRAY;
import static io.halite.engine.expr.Argument.BOOLEAN;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.NUMBER;
import static io.halite.engine.expr.Argument.PRINTED;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.sql.function.HaliteOperators.ORDERED;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.AnyValue;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.SingleValue;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Argument;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.Signature;
import io.halite.engine.summary.ApproximateCount;
import io.halite.engine.summary.CollectSet;
import io.halite.engine.summary.LatestSum;
import io.halite.engine.summary.Statistic;
import io.halite.engine.summary.ValueAtExtreme;
import io.halite.error.ErrorCode;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlSumAggFunction;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Optionality;

/** Each SQL aggregate as an expression over the engine's. A new one is one entry in the list. */
final class Aggregates {
  /** Asks for one of the engine's aggregates, and gives the expression that reads its result. */
  interface Aggregator extends BiFunction<AggregateFunction, List<Expr>, Expr> {}

  interface Expansion extends BiFunction<List<Expr>, Aggregator, Expr> {}

  /**
   * {@code hasSetting} says that the second argument applies to whole groups, as a percentile does.
   */
  private record Entry(Signature signature, Expansion expansion, boolean hasSetting) {
    Entry withSetting(Expr.Literal... fallback) {
      return new Entry(signature.orElse(fallback), expansion, true);
    }

    Entry repeating() {
      return new Entry(signature.repeating(), expansion, hasSetting);
    }
  }

  private static final List<Entry> ENTRIES =
      List.of(
          entry("avg mean", Aggregates::average, ANY),
          entry("bool_and every", unary(type -> new Extreme(false, type)), BOOLEAN),
          entry("bool_or", unary(type -> new Extreme(true, type)), BOOLEAN),
          entry("count_if countif", Aggregates::countIf, BOOLEAN),
          entry("var_samp variance", Statistics.of(Statistic.VAR_SAMP), NUMBER),
          entry("var_pop", Statistics.of(Statistic.VAR_POP), NUMBER),
          entry("stddev_samp stddev std", Statistics.of(Statistic.STDDEV_SAMP), NUMBER),
          entry("stddev_pop", Statistics.of(Statistic.STDDEV_POP), NUMBER),
          entry("covar_samp", Statistics.of(Statistic.COVAR_SAMP), NUMBER, NUMBER),
          entry("covar_pop", Statistics.of(Statistic.COVAR_POP), NUMBER, NUMBER),
          entry("corr", Statistics.of(Statistic.CORR), NUMBER, NUMBER),
          regression("regr_count", Regressions::count),
          regression("regr_avgx", Regressions::meanOfX),
          regression("regr_avgy", Regressions::meanOfY),
          regression("regr_sxx", Regressions::squaresOfX),
          regression("regr_syy", Regressions::squaresOfY),
          regression("regr_sxy", Regressions::products),
          regression("regr_slope", Regressions::slope),
          regression("regr_intercept", Regressions::intercept),
          regression("regr_r2", Regressions::determination),
          entry("mode", Statistics::mode, ANY),
          entry("first", Listings.element(1), ANY),
          entry("last", Listings.element(-1), ANY),
          entry(ORDERED + "first", Listings.element(1), ANY, ANY).repeating(),
          entry(ORDERED + "last", Listings.element(-1), ANY, ANY).repeating(),
          entry("intersect_count", Intersections::count, ANY, ANY, ARRAY),
          entry("collect_set", Aggregates::collectSet, ANY),
          entry("sum_lc", unary(type -> new LatestSum(new Sum(type))), NUMBER, ANY),
          entry(
              "approx_count_distinct approx_distinct", unary(type -> new ApproximateCount()), ANY),
          entry(
                  "percentile_approx approx_percentile approx_quantile",
                  Statistics::approximatePercentile,
                  ANY,
                  ANY)
              .withSetting(),
          entry("approx_top_k", Statistics::top, ANY, INTEGER).withSetting(Exprs.literal(5)),
          entry("median", Statistics::median, ANY),
          entry("quantile_cont percentile_cont percentile", Statistics::continuous, ANY, ANY)
              .withSetting(),
          entry("quantile_disc percentile_disc quantile", Statistics::discrete, ANY, ANY)
              .withSetting(),
          entry("arg_min argmin min_by", unary(type -> new ValueAtExtreme(false, type)), ANY, ANY),
          entry("arg_max argmax max_by", unary(type -> new ValueAtExtreme(true, type)), ANY, ANY),
          entry("array_agg list", Listings::array, ANY),
          entry(ORDERED + "array_agg", Listings::array, ANY, ANY).repeating(),
          entry("string_agg listagg group_concat", Listings::text, PRINTED, TEXT)
              .withSetting(Exprs.literal(",")),
          entry(ORDERED + "string_agg", Listings::text, PRINTED, TEXT, ANY)
              .withSetting()
              .repeating());

  /** Calcite's own operators, which its rules look for and bring in. */
  private static final Map<SqlKind, Expansion> STANDARD =
      Map.of(
          SqlKind.COUNT,
          Aggregates::count,
          SqlKind.SUM,
          Aggregates::sum,
          SqlKind.SUM0,
          Aggregates::sumOrZero,
          SqlKind.MIN,
          unary(type -> new Extreme(false, type)),
          SqlKind.MAX,
          unary(type -> new Extreme(true, type)),
          SqlKind.ANY_VALUE,
          unary(AnyValue::new),
          SqlKind.SINGLE_VALUE,
          unary(SingleValue::new),
          SqlKind.LITERAL_AGG,
          (arguments, aggregator) -> arguments.get(0));

  private Aggregates() {}

  static Map<String, SqlOperator> byName() {
    Map<String, SqlOperator> operators = new HashMap<>();
    for (SqlOperator standard :
        List.of(
            SqlStdOperatorTable.COUNT,
            new Total(),
            SqlStdOperatorTable.MIN,
            SqlStdOperatorTable.MAX,
            SqlStdOperatorTable.ANY_VALUE)) {
      operators.put(standard.getName().toLowerCase(Locale.ROOT), standard);
    }
    for (Entry entry : ENTRIES) {
      SqlOperator operator = new Operator(entry);
      entry.signature.names().forEach(name -> operators.put(name, operator));
    }
    return operators;
  }

  static Expr expand(
      SqlOperator operator,
      List<Expr> arguments,
      boolean distinct,
      ZoneId zone,
      Aggregator aggregator) {
    Expansion expansion =
        operator instanceof Operator own ? own.expansion(zone) : STANDARD.get(operator.getKind());
    if (expansion == null) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "the aggregate " + operator.getName() + " is not supported");
    }
    if (operator instanceof Operator own
        && own.entry.hasSetting
        && arguments.size() > 1
        && !Exprs.isConstant(arguments.get(1))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the second argument of " + operator.getName() + " must be a constant or a parameter");
    }
    if (distinct && operator.getName().startsWith("REGR_")) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "DISTINCT in " + operator.getName() + " is not supported");
    }
    return expansion.apply(
        arguments,
        (function, values) -> {
          boolean counts =
              (distinct && function instanceof Count) || function instanceof ApproximateCount;
          if (distinct && !counts && !function.ignoresDuplicates() && hasIntervals(arguments)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                "DISTINCT in " + operator.getName() + " of intervals is not supported");
          }
          List<Expr> inputs =
              counts ? values.stream().map(IntervalFunction::comparable).toList() : values;
          if (distinct && !function.ignoresDuplicates()) {
            return aggregator.apply(
                new Distinct(function, inputs.stream().map(Expr::type).toList()), inputs);
          }
          // COUNT(1) is COUNT(*).
          boolean countsRows =
              function instanceof Count
                  && inputs.stream().allMatch(input -> Exprs.valueOf(input) != null);
          return aggregator.apply(function, countsRows ? List.of() : inputs);
        });
  }

  /** The elements of an array that is written out. */
  static List<Expr> elements(Expr array) {
    if (Exprs.isCall(array, ArrayFunction.MAKE_ARRAY)) {
      return ((Expr.Call) array).arguments();
    }
    if (Exprs.valueOf(array) instanceof List<?> values) {
      DataType type = array.type().members().get(0).type();
      return values.stream().<Expr>map(value -> Exprs.literal(value, type)).toList();
    }
    throw ErrorCode.INVALID_ARGUMENT.error(
        "this aggregate needs its array written out, as in ARRAY[1, 2] or ARRAY[?, ?]");
  }

  private static Entry entry(String names, Expansion expansion, Argument... arguments) {
    return new Entry(Signature.of(names, arguments), expansion, false);
  }

  private static Entry regression(String name, Function<Regressions, Expr> statistic) {
    return entry(
        name,
        (arguments, aggregator) ->
            statistic.apply(new Regressions(arguments.get(0), arguments.get(1), aggregator)),
        NUMBER,
        NUMBER);
  }

  /** A function that is made from the type of its first argument. */
  private static Expansion unary(Function<DataType, AggregateFunction> function) {
    return (arguments, aggregator) ->
        aggregator.apply(function.apply(arguments.get(0).type()), arguments);
  }

  /** The state tells a day from 24 hours, and SQL does not. */
  private static Expr collectSet(List<Expr> arguments, Aggregator aggregator) {
    Expr set = unary(CollectSet::new).apply(arguments, aggregator);
    return hasIntervals(arguments) ? ArrayFunction.ARRAY_DISTINCT.call(set) : set;
  }

  private static boolean hasIntervals(List<Expr> arguments) {
    return !arguments.isEmpty() && !IntervalFunction.isOwnComparable(arguments.get(0).type());
  }

  private static Expr count(List<Expr> arguments, Aggregator aggregator) {
    return aggregator.apply(new Count(), arguments);
  }

  private static Expr sum(List<Expr> arguments, Aggregator aggregator) {
    if (arguments.get(0).type().equals(DataType.BOOLEAN)) {
      return countIf(arguments, aggregator);
    }
    return IntervalSpellings.isInterval(arguments.get(0))
        ? IntervalSpellings.sum(arguments.get(0), aggregator)
        : aggregator.apply(new Sum(arguments.get(0).type()), arguments);
  }

  private static Expr sumOrZero(List<Expr> arguments, Aggregator aggregator) {
    return Exprs.coalesce(sum(arguments, aggregator), Exprs.literal(0));
  }

  /** Where the count is zero the sum is NULL, and so is the quotient. */
  static Expr average(List<Expr> arguments, Aggregator aggregator) {
    if (IntervalSpellings.isInterval(arguments.get(0))) {
      return IntervalSpellings.average(arguments.get(0), aggregator);
    }
    Overload ofNumbers =
        Overload.spelling(
            "",
            numbers ->
                Arithmetic.DIVIDE.call(
                    DataType.DOUBLE,
                    sum(numbers.all(), aggregator),
                    count(numbers.all(), aggregator)),
            NUMBER);
    return Overload.best("AVG", List.of(ofNumbers), arguments).apply(arguments, ZoneOffset.UTC);
  }

  private static Expr countIf(List<Expr> arguments, Aggregator aggregator) {
    return sum(List.of(Exprs.cast(arguments.get(0), DataType.INTEGER)), aggregator);
  }

  /** Calcite's SUM, which also takes intervals and conditions. */
  private static final class Total extends SqlSumAggFunction {
    Total() {
      super(CalciteTypes.toRelType(DataType.BIGINT));
    }

    @Override
    public boolean checkOperandTypes(SqlCallBinding binding, boolean throwOnFailure) {
      return SqlTypeUtil.isInterval(binding.getOperandType(0))
          || SqlTypeUtil.isBoolean(binding.getOperandType(0))
          || super.checkOperandTypes(binding, throwOnFailure);
    }
  }

  /** Its kind is none that Calcite knows, so that no rule rewrites it with Calcite's own types. */
  private static final class Operator extends SqlAggFunction {
    private final Entry entry;

    Operator(Entry entry) {
      super(
          entry.signature.names().get(0).toUpperCase(Locale.ROOT),
          null,
          SqlKind.OTHER_FUNCTION,
          null,
          null,
          OperandTypes.VARIADIC,
          SqlFunctionCategory.SYSTEM,
          false,
          false,
          Optionality.FORBIDDEN);
      this.entry = entry;
    }

    Expansion expansion(ZoneId zone) {
      return (arguments, aggregator) -> {
        Overload overload =
            new Overload(
                entry.signature, fitted -> entry.expansion.apply(fitted.all(), aggregator));
        return Overload.best(getName(), List.of(overload), arguments).apply(arguments, zone);
      };
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
      return Placeholders.typeOf(
          binding,
          arguments ->
              expansion(ZoneOffset.UTC)
                  .apply(arguments, (function, inputs) -> Exprs.column(0, function.resultType())));
    }
  }
}
