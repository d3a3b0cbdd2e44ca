package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Boxed values to and from the classes that Java programs use. */
public final class JavaValues {
  private JavaValues() {}

  /**
   * A wrapper, BigDecimal, String, byte[], java.time value (an instant is in UTC), Interval or
   * List.
   */
  public static @Nullable Object toJava(@Nullable Object value, DataType type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> (Long) value != 0;
      case TINYINT -> ((Long) value).byteValue();
      case SMALLINT -> ((Long) value).shortValue();
      case INTEGER -> ((Long) value).intValue();
      case BIGINT, DOUBLE, VARCHAR, INTERVAL -> value;
      case FLOAT -> ((Double) value).floatValue();
      case DECIMAL -> toBigDecimal(value, type);
      case VARBINARY -> ((Bytes) value).array().clone();
      case DATE -> LocalDate.ofEpochDay((Long) value);
      case TIME -> Times.toTime((Long) value);
      case TIMESTAMP -> Times.toDateTime((Long) value);
      case TIMESTAMP_TZ -> Times.toInstant((Long) value).atOffset(ZoneOffset.UTC);

      case ARRAY, MAP, STRUCT -> toList((List<?>) value, type);
    };
  }

  /** A value of an integer or DECIMAL type. */
  public static BigDecimal toBigDecimal(Object value, DataType type) {
    return Decimals.toBigDecimal(value, type.scale());
  }

  /** The number in an integer or DECIMAL type, rounded as CAST rounds. */
  public static Object fromBigDecimal(BigDecimal number, DataType type) {
    return Decimals.fit(number, type);
  }

  /** A Java value, cast to a type. */
  public static @Nullable Object fromJava(@Nullable Object value, DataType type) {
    if (value == null) {
      return null;
    }
    Literal literal = literal(value);
    return Cast.convert(literal.value(), literal.type(), type);
  }

  /** A Java value in the SQL type that is natural to it. */
  @SuppressWarnings("JavaPeriodGetDays") // An interval keeps its days apart from its months too.
  public static Literal literal(Object value) {
    if (value instanceof String || value instanceof Character) {
      return Exprs.literal(value.toString());
    } else if (value instanceof Boolean flag) {
      return Exprs.literal(flag.booleanValue());
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof byte[] bytes) {
      return new Literal(new Bytes(bytes.clone()), DataType.VARBINARY);
    } else if (value instanceof LocalDate date) {
      return whole(date.toEpochDay(), DataType.DATE);
    } else if (value instanceof LocalTime time) {
      return new Literal(time.toNanoOfDay() / 1000, DataType.TIME);
    } else if (value instanceof LocalDateTime time) {
      return new Literal(Times.micros(time), DataType.TIMESTAMP);
    } else if (value instanceof Instant instant) {
      return new Literal(Times.micros(instant), DataType.TIMESTAMP_TZ);
    } else if (value instanceof OffsetDateTime time) {
      return literal(time.toInstant());
    } else if (value instanceof ZonedDateTime time) {
      return literal(time.toInstant());
    } else if (value instanceof Period period) {
      return literal(Interval.of(period.toTotalMonths(), period.getDays(), 0));
    } else if (value instanceof Duration length) {
      return literal(
          new Interval(
              0, 0, Times.add(length.toNanosPart() / 1000, length.toSeconds(), Times.SECOND)));
    } else if (value instanceof Interval) {
      return new Literal(value, DataType.INTERVAL);
    }
    throw unsupported(value);
  }

  private static Literal number(Number number) {
    if (number instanceof Byte) {
      return new Literal(number.longValue(), DataType.TINYINT);
    } else if (number instanceof Short) {
      return new Literal(number.longValue(), DataType.SMALLINT);
    } else if (number instanceof Integer) {
      return new Literal(number.longValue(), DataType.INTEGER);
    } else if (number instanceof Long) {
      return new Literal(number, DataType.BIGINT);
    } else if (number instanceof Float) {
      return new Literal(number.doubleValue(), DataType.FLOAT);
    } else if (number instanceof Double) {
      return new Literal(number, DataType.DOUBLE);
    } else if (number instanceof BigInteger whole) {
      return number(new BigDecimal(whole));
    } else if (number instanceof BigDecimal decimal) {
      int most = DataType.MAX_PRECISION;
      int wholeDigits =
          (int) Math.min(most, Math.max(0, (long) decimal.precision() - decimal.scale()));
      int scale = Math.min(most - wholeDigits, Math.max(0, decimal.scale()));
      DataType type = DataType.decimal(Math.max(1, wholeDigits + scale), scale);
      return new Literal(Decimals.fit(decimal, type), type);
    }
    throw unsupported(number);
  }

  private static Literal whole(long value, DataType type) {
    return new Literal(Decimals.fit(BigDecimal.valueOf(value), type), type);
  }

  private static RuntimeException unsupported(Object value) {
    return ErrorCode.TYPE_MISMATCH.error("no SQL type holds this " + value.getClass().getName());
  }

  private static List<@Nullable Object> toList(List<?> values, DataType type) {
    List<@Nullable Object> converted = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      int member = type.isRepeated() ? 0 : i;
      converted.add(toJava(values.get(i), type.members().get(member).type()));
    }
    return converted;
  }
}
