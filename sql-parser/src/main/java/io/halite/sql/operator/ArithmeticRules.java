package io.halite.sql.operator;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.DIVIDE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MINUS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MOD;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MULTIPLY;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.PLUS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.UNARY_MINUS;

import io.halite.engine.expr.CommonTypes;
import io.halite.error.ErrorCode;
import io.halite.sql.type.CommonType;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** The types of sums, differences, products, quotients and remainders. */
final class ArithmeticRules {
  private ArithmeticRules() {}

  static RexNode binary(HaliteRexBuilder builder, SqlOperator operator, List<RexNode> operands) {
    DataType left = typeBeside(operands.get(0), operands.get(1), operator);
    DataType right = typeBeside(operands.get(1), operands.get(0), operator);
    RexNode first = read(builder, operands.get(0), left);
    RexNode second = read(builder, operands.get(1), right);
    if (CommonTypes.isNumber(left) && CommonTypes.isNumber(right)) {
      if (left.isExact() && right.isExact()) {
        Coercion.refuseTextColumns(builder, operands, "apply " + operator.getName() + " to");
      }
      return numeric(builder, operator, left, right, List.of(first, second));
    }
    RexNode call = temporal(builder, operator, left, right, first, second);
    if (call == null && (is(operator, PLUS) || is(operator, MULTIPLY))) {
      call = temporal(builder, operator, /* left= */ right, /* right= */ left, second, first);
    }
    if (call == null) {
      throw ErrorCode.UNDEFINED_FUNCTION.error(
          "there is no operator " + left + " " + operator.getName() + " " + right + "; add a CAST");
    }
    return call;
  }

  /** A plain cast would make 0.08 of the text in {@code price * '0.075'}. */
  private static RexNode read(HaliteRexBuilder builder, RexNode operand, DataType type) {
    return type.isExact() && DataType.VARCHAR.equals(Coercion.typeOf(operand))
        ? builder.strict(Operators.EXACT_CAST, type, List.of(operand))
        : builder.coerce(operand, type);
  }

  /**
   * An untyped NULL, and text beside a number, time or interval, take a type from the other side.
   */
  private static DataType typeBeside(RexNode operand, RexNode neighbour, SqlOperator operator) {
    DataType own = Coercion.typeOf(operand);
    DataType other = Coercion.typeOf(neighbour);
    if (own != null && own.kind() != TypeKind.VARCHAR) {
      return own;
    }
    if (other != null && CommonTypes.isNumber(other)) {
      return is(operator, DIVIDE) && other.isExact() ? DataType.DOUBLE : other;
    }
    if (other != null && isInterval(other)) {
      return is(operator, MULTIPLY) || is(operator, DIVIDE) ? DataType.DOUBLE : DataType.TIMESTAMP;
    }
    if (other != null && other.kind() != TypeKind.DATE && isTime(other)) {
      return DataType.INTERVAL;
    }
    return own == null ? DataType.INTEGER : own;
  }

  private static RexNode numeric(
      HaliteRexBuilder builder,
      SqlOperator operator,
      DataType left,
      DataType right,
      List<RexNode> operands) {
    DataType type = Objects.requireNonNull(CommonType.of(left, right));
    if (is(operator, DIVIDE) && type.isExact()) {
      type = DataType.DOUBLE;
    }
    if (type.isFloating() || is(operator, MOD)) {
      return builder.strict(operator, type, Coercion.all(builder, operands, type));
    }
    if (!type.isInteger()) {
      type =
          is(operator, MULTIPLY)
              ? decimal(left.precision() + right.precision(), left.scale() + right.scale())
              : decimal(type.precision() + 1, type.scale());
    }
    return builder.strict(operator, type, operands);
  }

  private static DataType decimal(int precision, int scale) {
    if (scale > DataType.MAX_PRECISION) {
      throw ErrorCode.NUMERIC_OVERFLOW.error(
          "the product needs more than 38 digits after the point; cast an operand to DOUBLE or to a"
              + " smaller scale");
    }
    return DataType.decimal(Math.min(precision, DataType.MAX_PRECISION), scale);
  }

  private static @Nullable RexNode temporal(
      HaliteRexBuilder builder,
      SqlOperator operator,
      DataType left,
      DataType right,
      RexNode first,
      RexNode second) {
    List<RexNode> operands = List.of(first, second);
    if ((is(operator, MULTIPLY) || is(operator, DIVIDE))
        && isInterval(left)
        && CommonTypes.isNumber(right)) {
      return builder.strict(operator, left, operands);
    }
    if (!is(operator, PLUS) && !is(operator, MINUS)) {
      return null;
    }
    if (left.kind() == TypeKind.DATE && right.isInteger()) {
      return builder.strict(operator, left, operands);
    }
    if (CommonType.isOnTimeLine(left) && isInterval(right)) {
      DataType type = left.kind() == TypeKind.DATE ? DataType.TIMESTAMP : left;
      return builder.strict(operator, type, List.of(builder.coerce(first, type), second));
    }
    if ((isInterval(left) || left.kind() == TypeKind.TIME) && isInterval(right)) {
      return builder.strict(operator, left, operands);
    }
    if (right.kind() == TypeKind.TIME
        && left.kind() == (is(operator, PLUS) ? TypeKind.DATE : TypeKind.TIME)) {
      return builder.strict(
          operator, is(operator, PLUS) ? DataType.TIMESTAMP : DataType.INTERVAL, operands);
    }
    if (is(operator, MINUS) && CommonType.isOnTimeLine(left) && CommonType.isOnTimeLine(right)) {
      DataType common = Objects.requireNonNull(CommonType.of(left, right));
      DataType type = common.kind() == TypeKind.DATE ? DataType.BIGINT : DataType.INTERVAL;
      return builder.strict(operator, type, Coercion.all(builder, operands, common));
    }
    return null;
  }

  static RexNode sign(HaliteRexBuilder builder, boolean negative, RexNode operand) {
    DataType type = Objects.requireNonNullElse(Coercion.typeOf(operand), DataType.INTEGER);
    if (!CommonTypes.isNumber(type) && !isInterval(type)) {
      throw ErrorCode.UNDEFINED_FUNCTION.error("a value of type " + type + " cannot have a sign");
    }
    RexNode typed = builder.coerce(operand, type);
    return negative ? builder.strict(UNARY_MINUS, type, List.of(typed)) : typed;
  }

  private static boolean is(SqlOperator operator, SqlOperator other) {
    return operator.getKind() == other.getKind();
  }

  private static boolean isTime(DataType type) {
    return CommonType.isOnTimeLine(type) || type.kind() == TypeKind.TIME;
  }

  private static boolean isInterval(DataType type) {
    return type.kind() == TypeKind.INTERVAL;
  }
}
