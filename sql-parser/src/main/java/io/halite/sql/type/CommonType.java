package io.halite.sql.type;

import io.halite.engine.expr.CommonTypes;
import io.halite.type.DataType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The type in which values of several types meet, as in a comparison, a CASE or a UNION. */
public final class CommonType {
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
    return CommonTypes.find(left, right);
  }

  /** A DATE, or a TIMESTAMP with or without a zone. */
  public static boolean isOnTimeLine(DataType type) {
    return CommonTypes.isOnTimeLine(type);
  }
}
