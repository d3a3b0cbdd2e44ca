package io.halite.jdbc;

import io.halite.engine.expr.CommonTypes;
import io.halite.type.DataType;
import io.halite.type.Interval;
import io.halite.type.TypeKind;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How JDBC describes each type. */
public final class JdbcTypes {
  /** The types that a column can be declared with, in the order of JDBC's codes. */
  static final List<DataType> SCALARS =
      List.of(
          DataType.TINYINT,
          DataType.BIGINT,
          DataType.VARBINARY,
          DataType.decimal(DataType.MAX_PRECISION, 0),
          DataType.INTEGER,
          DataType.SMALLINT,
          DataType.FLOAT,
          DataType.DOUBLE,
          DataType.VARCHAR,
          DataType.BOOLEAN,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP_TZ);

  private static final int MICROSECOND_DIGITS = 6;

  /** Tools lay out a grid by the display size, so the true lack of a limit would not do. */
  private static final int UNLIMITED_DISPLAY_SIZE = 40;

  private JdbcTypes() {}

  public static int code(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BOOLEAN;
      case TINYINT -> Types.TINYINT;
      case SMALLINT -> Types.SMALLINT;
      case INTEGER -> Types.INTEGER;
      case BIGINT -> Types.BIGINT;
      case FLOAT -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case DECIMAL -> Types.DECIMAL;
      case VARCHAR -> Types.VARCHAR;
      case VARBINARY -> Types.VARBINARY;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIMESTAMP -> Types.TIMESTAMP;
      case TIMESTAMP_TZ -> Types.TIMESTAMP_WITH_TIMEZONE;
      case INTERVAL, MAP -> Types.OTHER;
      case ARRAY -> Types.ARRAY;
      case STRUCT -> Types.STRUCT;
    };
  }

  /** The type for a code, or null if the code alone does not fix one. */
  public static @Nullable DataType of(int code) {
    return switch (code) {
      case Types.BOOLEAN, Types.BIT -> DataType.BOOLEAN;
      case Types.TINYINT -> DataType.TINYINT;
      case Types.SMALLINT -> DataType.SMALLINT;
      case Types.INTEGER -> DataType.INTEGER;
      case Types.BIGINT -> DataType.BIGINT;
      case Types.REAL -> DataType.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> DataType.DOUBLE;
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> DataType.VARCHAR;
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> DataType.VARCHAR;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.VARBINARY;
      case Types.DATE -> DataType.DATE;
      case Types.TIME -> DataType.TIME;
      case Types.TIMESTAMP -> DataType.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.TIMESTAMP_TZ;
      default -> null;
    };
  }

  public static String name(DataType type) {
    return type.kind() == TypeKind.DECIMAL ? "DECIMAL" : type.toString();
  }

  /** What {@code getObject} gives. */
  static Class<?> javaClass(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.class;
      case TINYINT, SMALLINT, INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case FLOAT -> Float.class;
      case DOUBLE -> Double.class;
      case DECIMAL -> BigDecimal.class;
      case VARCHAR -> String.class;
      case VARBINARY -> byte[].class;
      case DATE -> Date.class;
      case TIME -> LocalTime.class;
      case TIMESTAMP -> Timestamp.class;
      case TIMESTAMP_TZ -> OffsetDateTime.class;
      case INTERVAL -> Interval.class;
      case ARRAY -> Array.class;
      case MAP -> Map.class;
      case STRUCT -> Struct.class;
    };
  }

  /** Digits for a number, and otherwise characters or bytes. */
  public static int precision(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> type.precision();
      case FLOAT -> 9;
      case DOUBLE -> 17;
      case VARCHAR, VARBINARY -> Integer.MAX_VALUE;
      case DATE -> "2000-01-01".length();
      case TIME -> "00:00:00.000000".length();
      case TIMESTAMP -> "2000-01-01 00:00:00.000000".length();
      case TIMESTAMP_TZ -> "2000-01-01 00:00:00.000000+00:00".length();
      case INTERVAL, ARRAY, MAP, STRUCT -> 0;
    };
  }

  public static int scale(DataType type) {
    TypeKind kind = type.kind();
    return kind == TypeKind.TIME || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMP_TZ
        ? MICROSECOND_DIGITS
        : type.scale();
  }

  public static int displaySize(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "false".length();
      case TINYINT, SMALLINT, INTEGER, BIGINT -> precision(type) + "-".length();
      case DECIMAL -> precision(type) + "-0.".length();
      case FLOAT, DOUBLE -> precision(type) + "-.e-308".length();
      case DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> precision(type);
      case VARCHAR, VARBINARY, INTERVAL, ARRAY, MAP, STRUCT -> UNLIMITED_DISPLAY_SIZE;
    };
  }

  public static boolean isNumber(DataType type) {
    return CommonTypes.isNumber(type);
  }
}
