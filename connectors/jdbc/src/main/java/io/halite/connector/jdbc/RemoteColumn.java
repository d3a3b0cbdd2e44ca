package io.halite.connector.jdbc;

import io.halite.type.DataType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of another database.
 *
 * @param natural the type that holds all its values exactly, if there is one
 */
record RemoteColumn(String name, String typeName, int jdbcType, @Nullable DataType natural) {
  /** PostgreSQL's driver reports these under the code of some other type, or of none. */
  private static final Map<String, DataType> BY_NAME =
      Map.ofEntries(
          Map.entry("bool", DataType.BOOLEAN),
          Map.entry("int2", DataType.SMALLINT),
          Map.entry("int4", DataType.INTEGER),
          Map.entry("int8", DataType.BIGINT),
          Map.entry("float4", DataType.FLOAT),
          Map.entry("float8", DataType.DOUBLE),
          Map.entry("text", DataType.VARCHAR),
          Map.entry("varchar", DataType.VARCHAR),
          Map.entry("uuid", DataType.VARCHAR),
          Map.entry("json", DataType.VARCHAR),
          Map.entry("jsonb", DataType.VARCHAR),
          Map.entry("date", DataType.DATE),
          Map.entry("timestamp", DataType.TIMESTAMP),
          Map.entry("timestamptz", DataType.TIMESTAMP_TZ));

  /** Their codes promise a type that would lose part of them. */
  private static final Set<String> MISREPORTED = Set.of("money", "timetz", "bit");

  static RemoteColumn of(ResultSetMetaData result, int column) throws SQLException {
    String typeName = result.getColumnTypeName(column);
    int jdbcType = result.getColumnType(column);
    DataType natural = MISREPORTED.contains(typeName) ? null : byCode(result, column);
    if (jdbcType == Types.ARRAY) {
      DataType element = BY_NAME.get(typeName.replaceFirst("^_", ""));
      natural = element == null ? null : DataType.array(element);
    } else if (BY_NAME.containsKey(typeName)) {
      natural = BY_NAME.get(typeName);
    }
    return new RemoteColumn(result.getColumnLabel(column), typeName, jdbcType, natural);
  }

  /** Whether each of its values is either exactly one of this type's, or can be refused. */
  boolean canBe(DataType type) {
    if (type.equals(natural) || type.equals(DataType.VARCHAR)) {
      return !type.equals(DataType.VARCHAR) || !DataType.VARBINARY.equals(natural);
    }
    boolean exact =
        jdbcType == Types.NUMERIC
            || jdbcType == Types.DECIMAL
            || (natural != null && natural.isExact());
    // A DOUBLE rounds, but only where the user has declared one.
    return (exact && (type.isExact() || type.equals(DataType.DOUBLE)))
        || (typeName.equals("_numeric") && type.isRepeated() && type.element().isExact());
  }

  private static @Nullable DataType byCode(ResultSetMetaData result, int column)
      throws SQLException {
    boolean signed = result.isSigned(column);
    int precision = result.getPrecision(column);
    int scale = result.getScale(column);
    return switch (result.getColumnType(column)) {
      case Types.BOOLEAN -> DataType.BOOLEAN;
      case Types.BIT -> precision <= 1 ? DataType.BOOLEAN : null;
      case Types.TINYINT -> signed ? DataType.TINYINT : DataType.SMALLINT;
      case Types.SMALLINT -> signed ? DataType.SMALLINT : DataType.INTEGER;
      case Types.INTEGER -> signed ? DataType.INTEGER : DataType.BIGINT;
      case Types.BIGINT -> signed ? DataType.BIGINT : DataType.decimal(20, 0);
      case Types.REAL -> DataType.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> DataType.DOUBLE;
      case Types.NUMERIC, Types.DECIMAL ->
          precision >= 1 && precision <= DataType.MAX_PRECISION && scale >= 0 && scale <= precision
              ? DataType.decimal(precision, scale)
              : null;
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB,
          Types.SQLXML ->
          DataType.VARCHAR;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.VARBINARY;
      case Types.DATE -> DataType.DATE;
      case Types.TIME -> DataType.TIME;
      case Types.TIMESTAMP -> DataType.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.TIMESTAMP_TZ;
      default -> null;
    };
  }
}
