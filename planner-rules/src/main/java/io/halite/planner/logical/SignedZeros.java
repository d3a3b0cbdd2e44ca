package io.halite.planner.logical;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.AnyValue;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.MathFunction;
import io.halite.engine.summary.ValueAtExtreme;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.BitSet;
import java.util.function.Predicate;

/**
 * A group, a window's partition and a cube's row take -0.0 and 0.0 for one value. The few calls
 * that tell them apart cannot move from one side of those to the other.
 */
public final class SignedZeros {
  private SignedZeros() {}

  public static boolean matterTo(Expr expression) {
    return Exprs.contains(expression, SignedZeros::tellsApart);
  }

  /** Whether a query that reads this value may tell the signs of its zeros. */
  public static boolean matterWithin(Expr value, Select reader) {
    return holds(value.type(), DataType::isFloating)
        && (References.evaluated(reader).stream().anyMatch(SignedZeros::matterTo)
            || reader.block().relations().stream()
                .flatMap(relation -> References.evaluated(relation).stream())
                .anyMatch(SignedZeros::matterTo));
  }

  /** The ids of the columns in which the sign of a zero may change the expression's value. */
  public static BitSet columnsThatMatterTo(Expr expression) {
    BitSet columns = new BitSet();
    addColumns(expression, /* matters= */ false, columns);
    return columns;
  }

  /** The ids of the columns whose zeros an aggregate may return with their signs, as MIN does. */
  public static BitSet columnsReturnedBy(AggregateCall call) {
    BitSet columns = new BitSet();
    AggregateFunction function = call.function();
    if (function instanceof Extreme
        || function instanceof AnyValue
        || function instanceof ValueAtExtreme) {
      addColumns(call.arguments().get(0), /* matters= */ true, columns);
    }
    return columns;
  }

  private static void addColumns(Expr expression, boolean matters, BitSet columns) {
    boolean passesSign = matters && holds(expression.type(), DataType::isFloating);
    if (expression instanceof Call call) {
      boolean below = passesSign || tellsApart(call);
      call.arguments().forEach(argument -> addColumns(argument, below, columns));
    } else if (passesSign) {
      Exprs.addColumns(expression, columns);
    }
  }

  /**
   * Text shows the sign, and these functions have a pole or a cut at zero. Division fails there.
   */
  private static boolean tellsApart(Expr expression) {
    if (!(expression instanceof Call call)) {
      return false;
    }
    if (call.function() == MathFunction.POWER) {
      return !(Exprs.valueOf(call.argument(1)) instanceof Double exponent && exponent >= 0);
    }
    return call.function() == MathFunction.ATAN2
        || call.function() == MathFunction.COT
        || (holds(call.type(), type -> type.kind() == TypeKind.VARCHAR)
            && call.arguments().stream()
                .anyMatch(argument -> holds(argument.type(), DataType::isFloating)));
  }

  private static boolean holds(DataType type, Predicate<DataType> scalar) {
    return type.isNested()
        ? type.members().stream().anyMatch(member -> holds(member.type(), scalar))
        : scalar.test(type);
  }
}
