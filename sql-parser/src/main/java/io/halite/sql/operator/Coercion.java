package io.halite.sql.operator;

import io.halite.engine.expr.Cast;
import io.halite.error.ErrorCode;
import io.halite.sql.type.CalciteTypes;
import io.halite.sql.type.CommonType;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The casts that SQL makes without being asked. */
public final class Coercion {
  private Coercion() {}

  /** An expression's type, or null for a NULL that has none yet. */
  static @Nullable DataType typeOf(RexNode node) {
    return typeOf(node.getType());
  }

  private static @Nullable DataType typeOf(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.NULL ? null : CalciteTypes.toDataType(type);
  }

  /**
   * The type in which values are compared, or chosen among. Text is read as the others' type.
   *
   * @param action what cannot be done if there is none, such as "compare"
   */
  public static DataType commonType(List<RelDataType> types, String action) {
    DataType common = null;
    boolean text = false;
    for (RelDataType each : types) {
      DataType type = typeOf(each);
      if (type != null && type.kind() == TypeKind.VARCHAR) {
        text = true;
      } else if (type != null) {
        common = common == null ? type : meet(common, type, action);
      }
    }
    return common != null ? common : text ? DataType.VARCHAR : DataType.INTEGER;
  }

  private static DataType meet(DataType left, DataType right, String action) {
    DataType common = CommonType.of(left, right);
    if (common != null) {
      return common;
    }
    if (left.kind() == TypeKind.BOOLEAN && right.isInteger()) {
      return right;
    }
    if (right.kind() == TypeKind.BOOLEAN && left.isInteger()) {
      return left;
    }
    throw ErrorCode.TYPE_MISMATCH.error(
        "cannot " + action + " " + left + " and " + right + "; add a CAST");
  }

  /** The operands, all cast to their common type. */
  static List<RexNode> unify(HaliteRexBuilder builder, List<RexNode> operands, String action) {
    List<RelDataType> types = new ArrayList<>(operands.size());
    operands.forEach(operand -> types.add(operand.getType()));
    return all(builder, operands, commonType(types, action));
  }

  /** The same, except that a text column does not become an exact number. */
  public static List<RexNode> unifyUnrounded(
      HaliteRexBuilder builder, List<RexNode> operands, String action) {
    List<RexNode> cast = unify(builder, operands, action);
    DataType common = typeOf(cast.get(0));
    if (common != null && common.isExact()) {
      refuseTextColumns(builder, operands, action);
    }
    return cast;
  }

  /** Beside a 1, '1.4' would be rounded to 1. */
  static void refuseTextColumns(HaliteRexBuilder builder, List<RexNode> operands, String action) {
    if (builder == HaliteRexBuilder.STATELESS) {
      return; // Validation has no operands to tell from literals.
    }
    for (RexNode operand : operands) {
      if (DataType.VARCHAR.equals(typeOf(operand)) && !RexUtil.isConstant(operand)) {
        throw ErrorCode.TYPE_MISMATCH.error(
            "cannot " + action + " a VARCHAR column and an exact number; add a CAST");
      }
    }
  }

  static List<RexNode> all(HaliteRexBuilder builder, List<RexNode> operands, DataType type) {
    List<RexNode> cast = new ArrayList<>(operands.size());
    operands.forEach(operand -> cast.add(builder.coerce(operand, type)));
    return cast;
  }

  /** The operand, if there is a cast from its type to this one. */
  static RexNode castable(RexNode operand, DataType to) {
    DataType from = typeOf(operand);
    if (from != null && !Cast.isPossible(from, to)) {
      throw ErrorCode.TYPE_MISMATCH.error("cannot cast " + from + " to " + to);
    }
    return operand;
  }

  /** The operands, which must already have this type or none. */
  static List<RexNode> require(
      HaliteRexBuilder builder, List<RexNode> operands, DataType wanted, String operator) {
    for (RexNode operand : operands) {
      DataType type = typeOf(operand);
      if (type != null && !type.equals(wanted)) {
        throw ErrorCode.TYPE_MISMATCH.error(operator + " needs " + wanted + ", not " + type);
      }
    }
    return all(builder, operands, wanted);
  }
}
