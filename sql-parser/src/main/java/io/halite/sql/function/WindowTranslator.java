package io.halite.sql.function;

import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.MathFunction;
import io.halite.engine.expr.Simplifier;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.plan.WindowCall.Aggregated;
import io.halite.engine.plan.WindowCall.Edge;
import io.halite.engine.plan.WindowCall.EdgeKind;
import io.halite.engine.plan.WindowCall.Exclusion;
import io.halite.engine.plan.WindowCall.Frame;
import io.halite.engine.sort.SortKey;
import io.halite.engine.summary.OrderedValues;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Translates a call over a window. */
final class WindowTranslator {
  /** The functions that exist only over a window. The engine has them under the same names. */
  static final List<SqlOperator> OPERATORS =
      List.of(
          SqlStdOperatorTable.ROW_NUMBER,
          SqlStdOperatorTable.RANK,
          SqlStdOperatorTable.DENSE_RANK,
          SqlStdOperatorTable.PERCENT_RANK,
          SqlStdOperatorTable.CUME_DIST,
          SqlStdOperatorTable.NTILE,
          SqlStdOperatorTable.LAG,
          SqlStdOperatorTable.LEAD,
          SqlStdOperatorTable.FIRST_VALUE,
          SqlStdOperatorTable.LAST_VALUE,
          SqlStdOperatorTable.NTH_VALUE);

  /** How much finer than its key a floating-point offset is read. */
  private static final int SPARE_DIGITS = 4;

  private final RexTranslator translator;
  private final ZoneId zone;

  WindowTranslator(RexTranslator translator, ZoneId zone) {
    this.translator = translator;
    this.zone = zone;
  }

  Expr translate(RexOver over, Function<WindowCall, Expr> results) {
    RexWindow window = over.getWindow();
    Frame frame =
        new Frame(
            window.isRows(),
            edge(window, window.getLowerBound(), true),
            edge(window, window.getUpperBound(), false),
            exclusion(window));
    List<Expr> arguments = new ArrayList<>(translator.translate(over.getOperands()));
    if (!OPERATORS.contains(over.getOperator())) {
      return aggregate(over, arguments, frame, results);
    }
    WindowCall.Function function = WindowCall.Function.valueOf(over.getOperator().getName());
    DataType type = CalciteTypes.toDataType(over.getType());
    for (int i = 0; i < arguments.size(); i++) {
      boolean isCount = i == 1 || function == WindowCall.Function.NTILE;
      arguments.set(i, ZonedCasts.cast(arguments.get(i), isCount ? DataType.BIGINT : type, zone));
    }
    return results.apply(
        new WindowCall.Positional(function, arguments, frame, over.ignoreNulls(), type));
  }

  private Expr aggregate(
      RexOver over, List<Expr> arguments, Frame frame, Function<WindowCall, Expr> results) {
    List<Aggregated> calls = new ArrayList<>();
    Expr value =
        Aggregates.expand(
            over.getOperator(),
            arguments,
            over.isDistinct(),
            zone,
            (function, inputs) -> {
              calls.add(inOrderOf(over.getWindow(), new Aggregated(function, inputs, frame)));
              return Exprs.column(calls.size() - 1, function.resultType());
            });
    if (calls.size() == 1 && calls.get(0).type().kind().representation() == Representation.OBJECT) {
      Aggregated only = calls.get(0);
      return results.apply(new Aggregated(only.function(), only.arguments(), frame, value));
    }
    return Exprs.substitute(value, calls.stream().map(results).toList());
  }

  /** A list with no order of its own has its window's. */
  private Aggregated inOrderOf(RexWindow window, Aggregated call) {
    if (!(call.function() instanceof OrderedValues list) || !list.order().isEmpty()) {
      return call;
    }
    List<Expr> keyed = new ArrayList<>(call.arguments());
    List<SortKey> order = new ArrayList<>();
    for (RexFieldCollation key : window.orderKeys) {
      order.add(
          new SortKey(
              keyed.size(),
              key.getDirection().isDescending(),
              key.getValue().contains(SqlKind.NULLS_FIRST)));
      keyed.add(IntervalFunction.comparable(translator.translate(key.getKey())));
    }
    return new Aggregated(list.orderedBy(order), keyed, call.frame());
  }

  private static Exclusion exclusion(RexWindow window) {
    return switch (window.getExclude()) {
      case EXCLUDE_NO_OTHER -> Exclusion.NONE;
      case EXCLUDE_CURRENT_ROW -> Exclusion.CURRENT_ROW;
      case EXCLUDE_GROUP -> Exclusion.GROUP;
      case EXCLUDE_TIES -> Exclusion.TIES;
    };
  }

  private Edge edge(RexWindow window, RexWindowBound bound, boolean isStart) {
    if (bound.isUnbounded() || bound.isCurrentRow()) {
      return new Edge(bound.isUnbounded() ? EdgeKind.UNBOUNDED : EdgeKind.CURRENT_ROW, null);
    }
    EdgeKind kind = bound.isPreceding() ? EdgeKind.PRECEDING : EdgeKind.FOLLOWING;
    Expr offset = translator.translate(Objects.requireNonNull(bound.getOffset()));
    if (window.isRows()) {
      return new Edge(kind, Simplifier.simplify(Exprs.cast(offset, DataType.BIGINT)));
    }
    RexFieldCollation order = window.orderKeys.get(0);
    Expr key = translator.translate(order.left);
    boolean adds = bound.isPreceding() == order.getDirection().isDescending();
    boolean shortens = isStart == bound.isPreceding();
    return new Edge(
        kind,
        Simplifier.simplify(
            TimeArithmetic.isTime(key.type())
                ? timeLimit(key, offset, adds, adds == shortens)
                : numberLimit(
                    IntervalFunction.comparable(key),
                    IntervalFunction.comparable(offset),
                    adds,
                    shortens)));
  }

  /** A limit between two dates is rounded towards the inside of the frame. */
  private Expr timeLimit(Expr key, Expr offset, boolean adds, boolean down) {
    if (key.type().equals(DataType.TIME)) {
      // A frame ends at midnight, where a TIME would go round the clock.
      return numberLimit(
          TimeArithmetic.micros(key),
          IntervalFunction.comparable(Exprs.cast(offset, DataType.INTERVAL)),
          adds,
          down);
    }
    Expr limit =
        adds ? TimeArithmetic.plus(key, offset, zone) : TimeArithmetic.minus(key, offset, zone);
    if (!down && !limit.type().equals(key.type())) {
      limit = TimeArithmetic.move(TimeUnit.MICROSECOND, Exprs.literal(Times.DAY - 1), limit, zone);
    }
    return Exprs.cast(limit, key.type());
  }

  private static Expr numberLimit(Expr key, Expr offset, boolean adds, boolean shortens) {
    Expr step = inSteps(offset, key.type(), shortens);
    // A frame may reach past the key's range, so an exact limit has its scale but every digit.
    DataType type = key.type().isExact() ? step.type() : key.type();
    return (adds ? Arithmetic.ADD : Arithmetic.SUBTRACT).call(type, key, step);
  }

  /** An offset finer than the key is rounded towards the inside of the frame. */
  private static Expr inSteps(Expr offset, DataType key, boolean down) {
    MathFunction rounding = down ? MathFunction.FLOOR : MathFunction.CEIL;

    if (!key.isExact()) {
      return offset;
    }
    // The DOUBLE 0.29 is a little less than that, and must not lose a step.
    int scale =
        Math.max(key.scale(), Math.min(key.scale() + SPARE_DIGITS, DataType.MAX_LONG_PRECISION));
    Expr exact =
        offset.type().isFloating()
            ? Exprs.cast(offset, DataType.decimal(DataType.MAX_PRECISION, scale))
            : offset;
    Expr rounded = rounding.call(exact, Exprs.literal(key.scale()));
    return Exprs.cast(rounded, DataType.decimal(DataType.MAX_PRECISION, key.scale()));
  }
}
