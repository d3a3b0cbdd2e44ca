package io.halite.sql.type;

import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Decimals of 38 digits, microsecond times, and aggregates that widen. */
final class HaliteTypeSystem extends RelDataTypeSystemImpl {
  static final int MICROSECOND_DIGITS = 6;

  @Override
  public int getMaxPrecision(SqlTypeName name) {
    if (name == SqlTypeName.DECIMAL) {
      return DataType.MAX_PRECISION;
    }
    return hasClock(name) ? MICROSECOND_DIGITS : super.getMaxPrecision(name);
  }

  @Override
  public int getDefaultPrecision(SqlTypeName name) {
    if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
      return SqlTypeName.MAX_INTERVAL_START_PRECISION;
    }
    return hasClock(name) ? MICROSECOND_DIGITS : super.getDefaultPrecision(name);
  }

  private static boolean hasClock(SqlTypeName name) {
    return name != SqlTypeName.DATE && SqlTypeName.DATETIME_TYPES.contains(name);
  }

  @Override
  public int getMaxScale(SqlTypeName name) {
    return name == SqlTypeName.DECIMAL ? DataType.MAX_PRECISION : super.getMaxScale(name);
  }

  @Override
  public RoundingMode roundingMode() {
    return RoundingMode.HALF_UP;
  }

  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }

  @Override
  public boolean isSchemaCaseSensitive() {
    return false;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
    DataType type = CalciteTypes.toDataType(argument);
    if (type.isExact()) {
      boolean small = type.isInteger() && type.precision() <= DataType.INTEGER.precision();
      type = small ? DataType.BIGINT : DataType.decimal(DataType.MAX_PRECISION, type.scale());
    } else if (type.equals(DataType.BOOLEAN)) {
      type = DataType.BIGINT;
    } else if (type.isFloating()) {
      type = DataType.DOUBLE;
    }
    return CalciteTypes.toRelType(type, argument.isNullable());
  }

  @Override
  public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argument) {
    return CalciteTypes.toRelType(DataType.DOUBLE, argument.isNullable());
  }

  @Override
  public RelDataType deriveCovarType(
      RelDataTypeFactory factory, RelDataType left, RelDataType right) {
    return CalciteTypes.toRelType(DataType.DOUBLE);
  }

  @Override
  public @Nullable RelDataType deriveDecimalMultiplyType(
      RelDataTypeFactory factory, RelDataType left, RelDataType right) {
    if (SqlTypeUtil.isDecimal(left)
        && SqlTypeUtil.isDecimal(right)
        && left.getScale() + right.getScale() > DataType.MAX_PRECISION) {
      throw ErrorCode.NUMERIC_OVERFLOW.error(
          "the product needs more than 38 digits after the point; cast an operand to DOUBLE or to a"
              + " smaller scale");
    }
    return super.deriveDecimalMultiplyType(factory, left, right);
  }

  @Override
  public @Nullable RelDataType deriveDecimalDivideType(
      RelDataTypeFactory factory, RelDataType left, RelDataType right) {
    return SqlTypeUtil.isExactNumeric(left) && SqlTypeUtil.isExactNumeric(right)
        ? factory.createSqlType(SqlTypeName.DOUBLE)
        : null;
  }
}
