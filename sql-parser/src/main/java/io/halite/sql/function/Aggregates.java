package io.halite.sql.function;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.ARRAY;
import static io.halite.engine.expr.Argument.BOOLEAN;
import static io.halite.engine.expr.Argument.NUMBER;
import static io.halite.sql.function.Statistics.POPULATION;
import static io.halite.sql.function.Statistics.SAMPLE;
import static io.halite.sql.function.Statistics.covariance;
import static io.halite.sql.function.Statistics.deviation;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.AnyValue;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.SingleValue;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Argument;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Signature;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.util.Optionality;

/** Each SQL aggregate as an expression over the engine's. A new one is one entry in the list. */
final class Aggregates {
  /** Asks for one of the engine's aggregates, and gives the expression that reads its result. */
  interface Aggregator extends BiFunction<AggregateFunction, List<Expr>, Expr> {}

  private interface Expansion extends BiFunction<List<Expr>, Aggregator, Expr> {}

  private record Entry(Signature signature, Expansion expansion) {}

  private static final List<Entry> ENTRIES =
      List.of(
          entry("avg mean", Aggregates::average, NUMBER),
          entry("bool_and every", unary(type -> new Extreme(false, type)), BOOLEAN),
          entry("bool_or", unary(type -> new Extreme(true, type)), BOOLEAN),
          entry("intersect_count", Intersections::count, ANY, ANY, ARRAY),
          entry("count_if countif", Aggregates::countIf, BOOLEAN),
          entry("var_samp variance", (x, rows) -> covariance(x, rows, SAMPLE), NUMBER),
          entry("var_pop", (x, rows) -> covariance(x, rows, POPULATION), NUMBER),
          entry("stddev_samp stddev", (x, rows) -> deviation(x, rows, SAMPLE), NUMBER),
          entry("stddev_pop", (x, rows) -> deviation(x, rows, POPULATION), NUMBER),
          entry("covar_samp", (xy, rows) -> covariance(xy, rows, SAMPLE), NUMBER, NUMBER),
          entry("covar_pop", (xy, rows) -> covariance(xy, rows, POPULATION), NUMBER, NUMBER),
          entry("corr", Statistics::correlation, NUMBER, NUMBER));

  /** Calcite's own operators, which its rules look for and bring in. */
  private static final Map<SqlKind, Expansion> STANDARD =
      Map.of(
          SqlKind.COUNT, Aggregates::count,
          SqlKind.SUM, unary(Sum::new),
          SqlKind.SUM0, Aggregates::sumOrZero,
          SqlKind.MIN, unary(type -> new Extreme(false, type)),
          SqlKind.MAX, unary(type -> new Extreme(true, type)),
          SqlKind.ANY_VALUE, unary(AnyValue::new),
          SqlKind.SINGLE_VALUE, unary(SingleValue::new),
          SqlKind.LITERAL_AGG, (arguments, aggregator) -> arguments.get(0));

  private Aggregates() {}

  static Map<String, SqlOperator> byName() {
    Map<String, SqlOperator> operators = new HashMap<>();
    for (SqlOperator standard :
        List.of(
            SqlStdOperatorTable.COUNT,
            SqlStdOperatorTable.SUM,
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
      SqlOperator operator, List<Expr> arguments, boolean distinct, Aggregator aggregator) {
    Expansion expansion =
        operator instanceof Operator own ? own::expand : STANDARD.get(operator.getKind());
    if (expansion == null) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "the aggregate " + operator.getName() + " is not supported");
    }
    return expansion.apply(
        arguments,
        (function, inputs) -> {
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

  private static Entry entry(String names, Expansion expansion, Argument... arguments) {
    return new Entry(Signature.of(names, arguments), expansion);
  }

  private static Expansion unary(Function<DataType, AggregateFunction> function) {
    return (arguments, aggregator) ->
        aggregator.apply(function.apply(arguments.get(0).type()), arguments);
  }

  private static Expr count(List<Expr> arguments, Aggregator aggregator) {
    return aggregator.apply(new Count(), arguments);
  }

  private static Expr sum(List<Expr> arguments, Aggregator aggregator) {
    return aggregator.apply(new Sum(arguments.get(0).type()), arguments);
  }

  private static Expr sumOrZero(List<Expr> arguments, Aggregator aggregator) {
    return Exprs.coalesce(sum(arguments, aggregator), Exprs.literal(0));
  }

  /** Where the count is zero the sum is NULL, and so is the quotient. */
  private static Expr average(List<Expr> arguments, Aggregator aggregator) {
    return Arithmetic.DIVIDE.call(
        DataType.DOUBLE, sum(arguments, aggregator), count(arguments, aggregator));
  }

  private static Expr countIf(List<Expr> arguments, Aggregator aggregator) {
    return sum(List.of(Exprs.cast(arguments.get(0), DataType.INTEGER)), aggregator);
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

    Expr expand(List<Expr> arguments, Aggregator aggregator) {
      Overload overload =
          new Overload(entry.signature, fitted -> entry.expansion.apply(fitted.all(), aggregator));
      return Overload.best(getName(), List.of(overload), arguments)
          .apply(arguments, ZoneOffset.UTC);
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
      return Placeholders.typeOf(
          binding,
          arguments ->
              expand(arguments, (function, inputs) -> Exprs.column(0, function.resultType())));
    }
  }
}
