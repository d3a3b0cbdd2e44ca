package io.halite.sql.type;

import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The type in which values of several types meet, as in a comparison, a CASE or a UNION. */
public final class CommonType {
  private static final List<TypeKind> TIME_LINE =
      List.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMP_TZ);

  private CommonType() {}

  /** Null if there is none. An untyped NULL fits anything. */
  public static @Nullable RelDataType of(List<RelDataType> types) {
    DataType common = null;
    boolean nullable = false;
    for (RelDataType type : types) {
      nullable |= type.isNullable();
      if (type.getSqlTypeName() != SqlTypeName.NULL) {
        DataType next = CalciteTypes.toDataType(type);
        common = common == null ? next : of(common, next);
        if (common == null) {
          return null;
        }
      }
    }
    return common == null ? types.get(0) : CalciteTypes.toRelType(common, nullable);
  }

  /** Null if there is none. Text meets only text here. */
  public static @Nullable DataType of(DataType left, DataType right) {
    if (left.equals(right)) {
      return left;
    }
    if (left.isInteger() && right.isInteger()) {
      return left.precision() > right.precision() ? left : right;
    }
    if (left.isExact() && right.isExact()) {
      // Past 38 digits the fraction is kept: a value that is too large fails, and none is rounded.
      int scale = Math.max(left.scale(), right.scale());
      int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
      return DataType.decimal(Math.min(whole + scale, DataType.MAX_PRECISION), scale);
    }
    if (isNumber(left) && isNumber(right)) {
      boolean wide = left.kind() == TypeKind.DOUBLE || right.kind() == TypeKind.DOUBLE;
      return wide ? DataType.DOUBLE : DataType.FLOAT;
    }
    if (isOnTimeLine(left) && isOnTimeLine(right)) {
      return TIME_LINE.indexOf(left.kind()) > TIME_LINE.indexOf(right.kind()) ? left : right;
    }
    if (left.kind() == TypeKind.ARRAY && right.kind() == TypeKind.ARRAY) {
      DataType element = of(left.members().get(0).type(), right.members().get(0).type());
      return element == null ? null : DataType.array(element);
    }
    return null;
  }

  public static boolean isNumber(DataType type) {
    return type.isExact() || type.isFloating();
  }

  /** A DATE, or a TIMESTAMP with or without a zone. */
  public static boolean isOnTimeLine(DataType type) {
    return TIME_LINE.contains(type.kind());
  }
}
