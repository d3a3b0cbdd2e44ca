package io.halite.connector.jdbc;

import com.google.common.base.CharMatcher;
import io.halite.engine.expr.JavaValues;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads another database's values in Halite's boxed forms. One that would change is refused. */
final class RemoteValues {
  private static final int ELEMENT_COLUMN = 2;

  private RemoteValues() {}

  static @Nullable Object read(ResultSet result, int column, int jdbcType, DataType type)
      throws SQLException {
    Object value =
        switch (type.kind()) {
          case BOOLEAN -> result.getBoolean(column) ? 1L : 0L;
          case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL ->
              exact(result.getBigDecimal(column), type);
          case FLOAT -> (double) result.getFloat(column);
          case DOUBLE -> result.getDouble(column);
          case VARCHAR -> text(result.getString(column), jdbcType);
          case VARBINARY -> binary(result.getBytes(column));
          case DATE -> time(result.getObject(column, LocalDate.class), type);
          case TIME -> time(result.getObject(column, LocalTime.class), type);
          case TIMESTAMP -> time(result.getObject(column, LocalDateTime.class), type);
          case TIMESTAMP_TZ -> time(result.getObject(column, OffsetDateTime.class), type);
          case ARRAY -> list(result.getArray(column), type.element());
          case INTERVAL, MAP, STRUCT -> throw new IllegalArgumentException("No column is " + type);
        };
    return result.wasNull() ? null : value;
  }

  private static @Nullable Object exact(@Nullable BigDecimal number, DataType type) {
    if (number == null) {
      return null;
    }
    if (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale()) {
      throw ErrorCode.NUMERIC_OVERFLOW.error(type + " cannot hold " + number + " without rounding");
    }
    return JavaValues.fromBigDecimal(number, type);
  }

  /** The padding of a CHAR counts in no comparison there, and would in every one here. */
  private static @Nullable String text(@Nullable String text, int jdbcType) {
    boolean padded = jdbcType == Types.CHAR || jdbcType == Types.NCHAR;
    return text != null && padded ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
  }

  private static @Nullable Bytes binary(byte @Nullable [] bytes) {
    return bytes == null ? null : new Bytes(bytes);
  }

  /** PostgreSQL's infinities and its 24:00 arrive as the extremes of Java's classes. */
  private static @Nullable Object time(@Nullable Temporal time, DataType type) {
    if (time == null) {
      return null;
    }
    boolean infinite =
        time.isSupported(ChronoField.YEAR) && Math.abs(time.get(ChronoField.YEAR)) > 200_000;
    boolean tooFine =
        time.isSupported(ChronoField.NANO_OF_SECOND)
            && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
    if (infinite || tooFine) {
      throw ErrorCode.DATETIME_OVERFLOW.error(
          type + " cannot hold " + (infinite ? "infinity" : time + " exactly"));
    }
    return JavaValues.fromJava(time, type);
  }

  private static @Nullable List<@Nullable Object> list(@Nullable Array array, DataType element)
      throws SQLException {
    if (array == null) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    try (ResultSet elements = array.getResultSet()) {
      int jdbcType = elements.getMetaData().getColumnType(ELEMENT_COLUMN);
      if (jdbcType == Types.ARRAY) {
        throw ErrorCode.TYPE_MISMATCH.error("an array has more than one dimension");
      }
      while (elements.next()) {
        values.add(read(elements, ELEMENT_COLUMN, jdbcType, element));
      }
    }
    return values;
  }
}
