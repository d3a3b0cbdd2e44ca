package io.halite.sql.operator;

import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import org.apache.calcite.rex.RexNode;

/**
 * A cast to PostgreSQL's NUMERIC with no size, which rounds nothing. Every DECIMAL here has a
 * scale, so a number keeps its own, and a floating-point one stays as it is.
 */
public final class UnsizedNumeric {
  /** The digits that a floating-point number or text keeps on its way to be rounded. */
  public static final int ROUNDING_SCALE = 18;

  public static final TypedOperator CAST =
      new TypedOperator(
          "AS NUMERIC", (builder, operands) -> cast(builder, operands.get(0), /* list= */ false));

  public static final TypedOperator CAST_LIST =
      new TypedOperator(
          "AS NUMERIC[]", (builder, operands) -> cast(builder, operands.get(0), /* list= */ true));

  /** Under ROUND or TRUNC, which must find 2.675 and not the double just below it. */
  public static final TypedOperator FOR_ROUNDING =
      new TypedOperator(
          "AS NUMERIC TO ROUND", (builder, operands) -> forRounding(builder, operands.get(0)));

  private static final DataType DIGITS = DataType.decimal(DataType.MAX_PRECISION, ROUNDING_SCALE);

  private UnsizedNumeric() {}

  private static RexNode cast(HaliteRexBuilder builder, RexNode operand, boolean list) {
    DataType any = list ? DataType.array(DIGITS) : DIGITS;
    DataType from = Coercion.typeOf(Coercion.castable(operand, any));
    return builder.coerce(operand, from == null ? any : holding(from));
  }

  private static DataType holding(DataType type) {
    if (type.kind() == TypeKind.ARRAY) {
      return DataType.array(holding(type.element()));
    } else if (type.isExact()) {
      return DataType.decimal(type.precision(), type.scale());
    } else if (type.isFloating()) {
      return type;
    }
    throw ErrorCode.NOT_SUPPORTED.error(
        "a cast from " + type + " to NUMERIC needs a precision and scale, as in NUMERIC(18, 2)");
  }

  private static RexNode forRounding(HaliteRexBuilder builder, RexNode operand) {
    DataType from = Coercion.typeOf(operand);
    return from != null && (from.isFloating() || from.equals(DataType.VARCHAR))
        ? builder.coerce(builder.coerce(operand, DataType.VARCHAR), DIGITS)
        : cast(builder, operand, /* list= */ false);
  }
}
