package io.halite.sql.function;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.PatternFunction;
import io.halite.engine.expr.Repeats;
import io.halite.engine.expr.Simplifier;
import io.halite.engine.expr.TextFunction;
import io.halite.engine.expr.TupleIn;
import io.halite.engine.plan.WindowCall;
import io.halite.error.ErrorCode;
import io.halite.sql.operator.Operators;
import io.halite.sql.operator.TupleInOperator;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns Calcite's expressions into the engine's, simplified and with exactly Calcite's types.
 * Different spellings of one thing give equal expressions, which is how cubes are matched.
 */
public final class RexTranslator {
  private final ZoneId zone;
  private final IntFunction<Expr> inputs;
  private final Function<RexNode, @Nullable Expr> overrides;

  /** {@code inputs} gives the expression for each input field. */
  public RexTranslator(ZoneId zone, IntFunction<Expr> inputs) {
    this(zone, inputs, node -> null);
  }

  /** {@code overrides} is asked first about every node, such as a window call or a subquery. */
  public RexTranslator(
      ZoneId zone, IntFunction<Expr> inputs, Function<RexNode, @Nullable Expr> overrides) {
    this.zone = zone;
    this.inputs = inputs;
    this.overrides = overrides;
  }

  public Expr translate(RexNode node) {
    return Simplifier.simplify(convert(node));
  }

  public List<Expr> translate(List<? extends RexNode> nodes) {
    List<Expr> exprs = new ArrayList<>(nodes.size());
    for (RexNode node : nodes) {
      exprs.add(translate(node));
    }
    return exprs;
  }

  /**
   * An aggregate as an expression over the engine's aggregates, so AVG is a SUM over a COUNT.
   *
   * @param results is given each aggregate that is needed, and says how to read its result
   */
  public Expr aggregate(
      org.apache.calcite.rel.core.AggregateCall call, Function<AggregateCall, Expr> results) {
    List<Expr> arguments = translate(call.rexList);
    call.getArgList().forEach(field -> arguments.add(inputs.apply(field)));
    Expr filter = call.hasFilter() ? condition(inputs.apply(call.filterArg)) : null;
    Expr value =
        Aggregates.expand(
            call.getAggregation(),
            arguments,
            call.isDistinct(),
            zone,
            (function, operands) ->
                results.apply(new AggregateCall(function, operands, filter, false)));
    return Simplifier.simplify(Exprs.cast(value, CalciteTypes.toDataType(call.getType())));
  }

  /** The same for a call over a window. Its partitioning and order are left to the caller. */
  public Expr window(RexOver over, Function<WindowCall, Expr> results) {
    Expr value = new WindowTranslator(this, zone).translate(over, results);
    return Simplifier.simplify(Exprs.cast(value, CalciteTypes.toDataType(over.getType())));
  }

  /** A cast in this translator's time zone. */
  public Expr cast(Expr expr, DataType type) {
    return ZonedCasts.cast(expr, type, zone);
  }

  /** Calcite wraps a FILTER in IS TRUE, which a filter means anyway. */
  private static Expr condition(Expr filter) {
    return Exprs.isCall(filter, Logic.IS_TRUE) ? ((Expr.Call) filter).argument(0) : filter;
  }

  private Expr convert(RexNode node) {
    DataType type = CalciteTypes.toDataType(node.getType());
    Expr expr = overrides.apply(node);
    return cast(expr == null ? convert(node, type) : expr, type);
  }

  private Expr convert(RexNode node, DataType type) {
    if (node instanceof RexInputRef field) {
      return inputs.apply(field.getIndex());
    } else if (node instanceof RexLiteral literal) {
      return RexLiterals.translate(literal);
    } else if (node instanceof RexDynamicParam parameter) {
      return new Expr.Parameter(parameter.getIndex(), type);
    } else if (node instanceof RexFieldAccess access
        && !access.getReferenceExpr().isA(SqlKind.CORREL_VARIABLE)) {
      return NestedFunction.field(convert(access.getReferenceExpr()), access.getField().getName());
    } else if (node.isA(SqlKind.SEARCH)) {
      return convert(RexUtil.expandSearch(new RexBuilder(CalciteTypes.FACTORY), null, node));
    }
    if (node.getClass() != RexCall.class) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "a subquery or window function is not supported here: " + node);
    }
    RexCall call = (RexCall) node;
    List<Expr> operands = new ArrayList<>(call.getOperands().size());
    for (RexNode operand : call.getOperands()) {
      operands.add(convert(operand));
    }
    if (call.getOperator() instanceof ScalarOperator function) {
      return Repeats.expand(operands, arguments -> function.translate(arguments, zone));
    }
    if (call.getOperator().equals(Operators.NULLIF)) {
      return Repeats.expand(operands, this::nullIf);
    }
    if (call.getOperator().equals(Operators.BETWEEN)) {
      return Repeats.expand(operands, RexTranslator::between);
    }
    if (call.getOperator().equals(Operators.CASE_OF)) {
      return Repeats.expand(operands, arguments -> choiceByValue(arguments, type));
    }
    if (call.getOperator().equals(Operators.EXACT_CAST)) {
      return TextFunction.UNROUNDED.call(operands.get(0), Exprs.literal(type.scale()));
    }
    if (call.getOperator().equals(Operators.TEXT_OR_BYTES)) {
      return operands.get(0);
    }
    int width = TupleInOperator.width(call.getOperator());
    return width > 0
        ? TupleIn.of(width, operands)
        : operator(call, new Arguments(operands, zone), type);
  }

  /** The second argument has the type in which the two are compared. */
  private Expr nullIf(List<Expr> arguments) {
    Expr value = arguments.get(0);
    Expr other = arguments.get(1);
    return Exprs.when(
        Exprs.equal(cast(value, other.type()), other), Exprs.nullOf(value.type()), value);
  }

  private static Expr between(List<Expr> arguments) {
    return Exprs.and(
        Exprs.compare(Comparison.GREATER_OR_EQUAL, arguments.get(0), arguments.get(1)),
        Exprs.compare(Comparison.LESS_OR_EQUAL, arguments.get(0), arguments.get(2)));
  }

  private Expr operator(RexCall call, Arguments operands, DataType type) {
    // An IN list has an operator of its own, since Calcite keeps that kind for subqueries.
    SqlKind kind = call.getOperator().getName().equals("IN") ? SqlKind.IN : call.getKind();
    if (type.equals(DataType.INTERVAL)
        && (kind.belongsTo(SqlKind.BINARY_ARITHMETIC) || kind == SqlKind.MINUS_PREFIX)
        && !TimeArithmetic.isTime(operands.get(0).type())) {
      return IntervalSpellings.arithmetic(kind, operands.all());
    }
    return switch (kind) {
      case AND -> Exprs.and(operands.all());
      case OR -> Exprs.or(operands.all());
      case NOT, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE, IS_NULL, IS_NOT_NULL ->
          Exprs.test(Logic.valueOf(kind.name()), operands.get(0));
      case EQUALS -> operands.compare(Comparison.EQUAL);
      case NOT_EQUALS -> operands.compare(Comparison.NOT_EQUAL);
      case LESS_THAN -> operands.compare(Comparison.LESS);
      case LESS_THAN_OR_EQUAL -> operands.compare(Comparison.LESS_OR_EQUAL);
      case GREATER_THAN -> operands.compare(Comparison.GREATER);
      case GREATER_THAN_OR_EQUAL -> operands.compare(Comparison.GREATER_OR_EQUAL);
      case IS_NOT_DISTINCT_FROM -> operands.compare(Comparison.IS_NOT_DISTINCT);
      case IS_DISTINCT_FROM -> Exprs.not(operands.compare(Comparison.IS_NOT_DISTINCT));
      case IN -> operands.compare(Comparison.IN);
      case CASE -> choice(operands.all(), type);
      case COALESCE -> new Expr.Call(Logic.COALESCE, castAll(operands, type), type);
      case CAST, PLUS_PREFIX -> operands.get(0);
      case SAFE_CAST -> ZonedCasts.tryCast(operands.get(0), type, zone);
      case PLUS, MINUS -> sum(kind == SqlKind.PLUS, operands.get(0), operands.get(1), type);
      case TIMES -> Arithmetic.MULTIPLY.call(type, operands.get(0), operands.get(1));
      case DIVIDE ->
          Arithmetic.DIVIDE.call(
              type.isFloating() ? type : DataType.DOUBLE, operands.get(0), operands.get(1));
      case MOD -> Arithmetic.MODULO.call(type, operands.get(0), operands.get(1));
      case MINUS_PREFIX -> Arithmetic.NEGATE.call(type, operands.get(0));
      case LIKE, SIMILAR -> match((SqlLikeOperator) call.getOperator(), operands.all());
      case ROW -> new Expr.Call(ArrayFunction.MAKE_ROW, operands.all(), type);
      default -> {
        if (!call.getOperator().getName().equals("||")) {
          throw ErrorCode.NOT_SUPPORTED.error(
              "the operator " + call.getOperator() + " is not supported");
        }
        if (type.kind() == TypeKind.ARRAY) {
          Expr absent = Exprs.or(Exprs.isNull(operands.get(0)), Exprs.isNull(operands.get(1)));
          yield Exprs.when(
              absent, Exprs.nullOf(type), ArrayFunction.ARRAY_CONCAT.call(operands.all()));
        }
        boolean binary = type.kind() == TypeKind.VARBINARY;
        yield (binary ? TextFunction.APPEND_BYTES : TextFunction.APPEND)
            .call(castAll(operands, type));
      }
    };
  }

  private List<Expr> castAll(Arguments operands, DataType type) {
    return operands.all().stream().map(operand -> cast(operand, type)).toList();
  }

  private Expr choice(List<Expr> operands, DataType type) {
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      boolean isCondition = i % 2 == 0 && i < operands.size() - 1;
      arguments.add(cast(operands.get(i), isCondition ? DataType.BOOLEAN : type));
    }
    return new Expr.Call(Logic.CASE, arguments, type);
  }

  /** Of a subject and its candidates, then a result for each and one for none. */
  private Expr choiceByValue(List<Expr> operands, DataType type) {
    int firstResult = operands.size() / 2;
    List<Expr> branches = new ArrayList<>(operands.subList(firstResult, operands.size()));
    for (int i = 1; i < firstResult; i++) {
      branches.add(2 * (i - 1), Exprs.equal(operands.get(0), operands.get(i)));
    }
    return choice(branches, type);
  }

  private Expr sum(boolean adds, Expr left, Expr right, DataType type) {
    if (left.type().kind() == TypeKind.TIME && right.type().kind() == TypeKind.DATE) {
      return TimeArithmetic.plus(right, left, zone);
    }
    if (TimeArithmetic.isTime(left.type())) {
      return adds
          ? TimeArithmetic.plus(left, right, zone)
          : TimeArithmetic.minus(left, right, zone);
    }
    // Calcite may have put the operands of a sum in its own order.
    return TimeArithmetic.isTime(right.type())
        ? TimeArithmetic.plus(right, left, zone)
        : (adds ? Arithmetic.ADD : Arithmetic.SUBTRACT).call(type, left, right);
  }

  /** As in DuckDB, SIMILAR TO takes a regular expression, and LIKE has no escape unless given. */
  private static Expr match(SqlLikeOperator operator, List<Expr> operands) {
    List<Expr> arguments = new ArrayList<>(operands);
    if (arguments.size() == 2) {
      arguments.add(Exprs.literal(""));
    } else if (operator.getKind() == SqlKind.SIMILAR) {
      throw ErrorCode.NOT_SUPPORTED.error("SIMILAR TO takes no ESCAPE; use a backslash");
    }
    if (!operator.isCaseSensitive()) {
      arguments.replaceAll(TextFunction.LOWER::call);
    }
    boolean similar = operator.getKind() == SqlKind.SIMILAR;
    Expr match =
        (similar ? PatternFunction.REGEXP_FULL_MATCH : PatternFunction.LIKE).call(arguments);
    return operator.isNegated() ? Exprs.not(match) : match;
  }
}
