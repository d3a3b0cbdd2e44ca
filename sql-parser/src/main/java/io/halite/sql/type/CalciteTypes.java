package io.halite.sql.type;

import io.halite.engine.expr.NestedTypes;
import io.halite.error.ErrorCode;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Converts between Halite's types and Calcite's. FLOAT is Calcite's REAL, and TIMESTAMP WITH TIME
 * ZONE, an instant, is its TIMESTAMP WITH LOCAL TIME ZONE.
 */
public final class CalciteTypes {
  /** The factory of every type in a plan. Any thread may use it. */
  public static final RelDataTypeFactory FACTORY = new HaliteTypeFactory();

  private static final RelDataType INTERVAL =
      FACTORY.createSqlIntervalType(
          new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO));

  private CalciteTypes() {}

  /** The type, allowing NULL. */
  public static RelDataType toRelType(DataType type) {
    return toRelType(type, true);
  }

  public static RelDataType toRelType(DataType type, boolean nullable) {
    RelDataType converted =
        switch (type.kind()) {
          case BOOLEAN -> FACTORY.createSqlType(SqlTypeName.BOOLEAN);
          case TINYINT -> FACTORY.createSqlType(SqlTypeName.TINYINT);
          case SMALLINT -> FACTORY.createSqlType(SqlTypeName.SMALLINT);
          case INTEGER -> FACTORY.createSqlType(SqlTypeName.INTEGER);
          case BIGINT -> FACTORY.createSqlType(SqlTypeName.BIGINT);
          case FLOAT -> FACTORY.createSqlType(SqlTypeName.REAL);
          case DOUBLE -> FACTORY.createSqlType(SqlTypeName.DOUBLE);
          case DECIMAL ->
              FACTORY.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
          case VARCHAR -> FACTORY.createSqlType(SqlTypeName.VARCHAR);
          case VARBINARY -> FACTORY.createSqlType(SqlTypeName.VARBINARY);
          case DATE -> FACTORY.createSqlType(SqlTypeName.DATE);
          case TIME -> FACTORY.createSqlType(SqlTypeName.TIME);
          case TIMESTAMP -> FACTORY.createSqlType(SqlTypeName.TIMESTAMP);
          case TIMESTAMP_TZ -> FACTORY.createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
          case INTERVAL -> INTERVAL;
          case ARRAY, MAP, STRUCT -> new NestedType(type, nullable);
        };
    return FACTORY.createTypeWithNullability(converted, nullable);
  }

  /** A row of columns that all allow NULL. */
  public static RelDataType toRowType(List<Column> columns) {
    RelDataTypeFactory.Builder row = FACTORY.builder();
    for (Column column : columns) {
      row.add(column.name(), toRelType(column.type()));
    }
    return row.build();
  }

  /** An untyped NULL is an INTEGER, as in DuckDB. */
  public static DataType toDataType(RelDataType type) {
    DataType scalar = scalar(type);
    if (scalar != null) {
      return scalar;
    }
    if (type instanceof NestedType nested) {
      return nested.type;
    }
    if (type.isStruct()) {
      return NestedTypes.tuple(
          RelOptUtil.getFieldTypeList(type).stream()
              .map(
                  field ->
                      field.getSqlTypeName() == SqlTypeName.NULL
                          ? NestedTypes.UNTYPED
                          : toDataType(field))
              .toList());
    }
    throw ErrorCode.NOT_SUPPORTED.error("the type " + type + " is not supported");
  }

  public static List<Column> toColumns(RelDataType row) {
    List<Column> columns = new ArrayList<>(row.getFieldCount());
    for (RelDataTypeField field : row.getFieldList()) {
      columns.add(new Column(field.getName(), toDataType(field.getType())));
    }
    return columns;
  }

  static boolean isScalar(RelDataType type) {
    return scalar(type) != null;
  }

  private static @Nullable DataType scalar(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
      return DataType.INTERVAL;
    }
    return switch (name) {
      case BOOLEAN -> DataType.BOOLEAN;
      case TINYINT -> DataType.TINYINT;
      case SMALLINT -> DataType.SMALLINT;
      case INTEGER, NULL -> DataType.INTEGER;
      case BIGINT -> DataType.BIGINT;
      case REAL -> DataType.FLOAT;
      case FLOAT, DOUBLE -> DataType.DOUBLE;
      case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
      case CHAR, VARCHAR -> DataType.VARCHAR;
      case BINARY, VARBINARY -> DataType.VARBINARY;
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case TIMESTAMP -> DataType.TIMESTAMP;
      case TIMESTAMP_TZ, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> DataType.TIMESTAMP_TZ;
      default -> null;
    };
  }
}
