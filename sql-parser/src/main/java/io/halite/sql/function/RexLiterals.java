package io.halite.sql.function;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.Decimals;
import io.halite.error.ErrorCode;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.util.Objects;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;

/** Calcite's literals as the engine's. */
final class RexLiterals {
  private RexLiterals() {}

  static Literal translate(RexLiteral literal) {
    DataType type = CalciteTypes.toDataType(literal.getType());
    return literal.isNull() ? Exprs.nullOf(type) : new Literal(value(literal, type), type);
  }

  private static Object value(RexLiteral literal, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> get(literal, Boolean.class) ? 1L : 0L;
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL ->
          Decimals.fit(get(literal, BigDecimal.class), type);
      case FLOAT -> (double) number(literal).floatValue();
      case DOUBLE -> number(literal).doubleValue();
      case VARCHAR -> get(literal, String.class);
      case VARBINARY -> new Bytes(get(literal, ByteString.class).getBytes());
      case DATE -> (long) get(literal, DateString.class).getDaysSinceEpoch();
      case TIME -> TextForms.parse(get(literal, TimeString.class).toString(), type);
      case TIMESTAMP, TIMESTAMP_TZ ->
          TextForms.parse(get(literal, TimestampString.class).toString(), type);
      case INTERVAL, ARRAY, MAP, STRUCT ->
          throw ErrorCode.NOT_SUPPORTED.error("a literal cannot be of type " + type);
    };
  }

  private static Number number(RexLiteral literal) {
    return (Number) get(literal, Comparable.class);
  }

  private static <T> T get(RexLiteral literal, Class<T> form) {
    return Objects.requireNonNull(literal.getValueAs(form));
  }
}
