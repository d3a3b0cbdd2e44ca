package io.halite.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Primitives;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.JavaValues;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.Interval;
import io.halite.type.TypeKind;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** The engine's values as the classes that a JDBC caller asks for, all in the session's zone. */
final class Cells {
  /** Text such as 1e999999999 would take minutes to write out. */
  private static final int MOST_DIGITS = 10_000;

  /** A value that is not NULL. */
  private record Cell(Object value, DataType type, ZoneId zone) {
    <T> T as(DataType target, Class<T> java) {
      return java.cast(
          Objects.requireNonNull(JavaValues.toJava(cast(value, type, target, zone), target)));
    }

    /** A fraction is cut off, as Java's own narrowing does, but a value never wraps. */
    long whole(DataType target) {
      if (type.scale() > 0 || type.isFloating() || type.kind() == TypeKind.VARCHAR) {
        return (Long) JavaValues.fromBigDecimal(new BigDecimal(integer()), target);
      }
      return (Long) cast(value, type, target, zone);
    }

    /** The shortest text of a large floating-point number lacks its last digits. */
    BigInteger integer() {
      BigDecimal number =
          value instanceof Double real && Double.isFinite(real) ? new BigDecimal(real) : decimal();
      long digits = (long) number.precision() - number.scale();
      if (digits <= 0 || number.signum() == 0) {
        return BigInteger.ZERO;
      }
      if (digits > MOST_DIGITS) {
        throw ErrorCode.NUMERIC_OVERFLOW.error(
            TextForms.excerpt(text()) + " has more than " + MOST_DIGITS + " digits");
      }
      return number.toBigInteger();
    }

    /** A LocalTime has no 24:00, and would put it at the day's start. */
    LocalTime time() {
      long micros = (Long) cast(value, type, DataType.TIME, zone);
      return micros == Times.DAY ? LocalTime.MAX : Times.toTime(micros);
    }

    BigDecimal decimal() {
      if (type.isExact()) {
        return JavaValues.toBigDecimal(value, type);
      }
      if (type.kind() == TypeKind.BOOLEAN) {
        return BigDecimal.valueOf((Long) value);
      }
      try {
        return new BigDecimal(text().strip());
      } catch (NumberFormatException notNumber) {
        throw ErrorCode.INVALID_TEXT.error(
            "Cannot read " + TextForms.excerpt(text()) + " as an exact number", notNumber);
      }
    }

    String text() {
      return TextForms.format(value, type, zone);
    }

    byte[] bytes() {
      return type.kind() == TypeKind.VARBINARY ? as(type, byte[].class) : text().getBytes(UTF_8);
    }

    LocalDateTime dateTime() {
      return type.kind() == TypeKind.TIME
          ? time().atDate(LocalDate.EPOCH)
          : as(DataType.TIMESTAMP, LocalDateTime.class);
    }

    LocalDate date() {
      return type.kind() == TypeKind.DATE ? as(type, LocalDate.class) : dateTime().toLocalDate();
    }

    ZonedDateTime zoned() {
      return as(DataType.TIMESTAMP_TZ, OffsetDateTime.class).atZoneSameInstant(zone);
    }

    Timestamp timestamp() {
      return type.kind() == TypeKind.TIMESTAMP_TZ
          ? Timestamp.from(zoned().toInstant())
          : Timestamp.valueOf(dateTime());
    }

    Object large(boolean binary) {
      try {
        return binary ? new SerialBlob(bytes()) : new SerialClob(text().toCharArray());
      } catch (SQLException impossible) {
        throw new IllegalStateException(impossible);
      }
    }
  }

  private static final Map<Class<?>, Function<Cell, Object>> READERS =
      Map.ofEntries(
          reader(String.class, Cell::text),
          reader(Boolean.class, cell -> cell.as(DataType.BOOLEAN, Boolean.class)),
          reader(Byte.class, cell -> (byte) cell.whole(DataType.TINYINT)),
          reader(Short.class, cell -> (short) cell.whole(DataType.SMALLINT)),
          reader(Integer.class, cell -> (int) cell.whole(DataType.INTEGER)),
          reader(Long.class, cell -> cell.whole(DataType.BIGINT)),
          reader(Float.class, cell -> cell.as(DataType.FLOAT, Float.class)),
          reader(Double.class, cell -> cell.as(DataType.DOUBLE, Double.class)),
          reader(BigDecimal.class, Cell::decimal),
          reader(BigInteger.class, Cell::integer),
          reader(byte[].class, Cell::bytes),
          reader(InputStream.class, cell -> new ByteArrayInputStream(cell.bytes())),
          reader(Reader.class, cell -> new StringReader(cell.text())),
          reader(Blob.class, cell -> cell.large(true)),
          reader(Clob.class, cell -> cell.large(false)),
          reader(LocalDate.class, Cell::date),
          reader(LocalTime.class, Cell::time),
          reader(LocalDateTime.class, Cell::dateTime),
          reader(Instant.class, cell -> cell.zoned().toInstant()),
          reader(OffsetDateTime.class, cell -> cell.zoned().toOffsetDateTime()),
          reader(ZonedDateTime.class, Cell::zoned),
          reader(Period.class, cell -> cell.as(DataType.INTERVAL, Interval.class).toPeriod()),
          reader(Duration.class, cell -> cell.as(DataType.INTERVAL, Interval.class).toDuration()),
          reader(Date.class, cell -> Date.valueOf(cell.date())),
          reader(Time.class, cell -> LegacyTimes.time(cell.time())),
          reader(Timestamp.class, Cell::timestamp));

  private Cells() {}

  private static Map.Entry<Class<?>, Function<Cell, Object>> reader(
      Class<?> java, Function<Cell, Object> read) {
    return Map.entry(java, read);
  }

  /** In the class that {@link JdbcTypes#javaClass} names, unless that would change the value. */
  static @Nullable Object toObject(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BIGINT, DOUBLE, VARCHAR -> value;
      case TINYINT, SMALLINT, INTEGER -> ((Long) value).intValue();
      case DECIMAL -> JavaValues.toBigDecimal(value, type);
      case BOOLEAN, FLOAT, VARBINARY, INTERVAL -> JavaValues.toJava(value, type);
      case TIME -> new Cell(value, type, zone).time();
      case DATE -> LegacyTimes.dateIfExact(new Cell(value, type, zone).date());
      case TIMESTAMP -> LegacyTimes.timestampIfExact(new Cell(value, type, zone).dateTime());
      case TIMESTAMP_TZ -> new Cell(value, type, zone).zoned().toOffsetDateTime();
      case ARRAY -> new JdbcArray((List<?>) value, type, zone);
      case MAP -> new JdbcMap((List<?>) value, type, zone);
      case STRUCT -> new JdbcStruct((List<?>) value, type, zone);
    };
  }

  static <T> T convert(Object value, DataType type, Class<T> target, ZoneId zone) {
    Class<T> wanted = Primitives.wrap(target);
    if (wanted == Map.class && type.kind() == TypeKind.STRUCT) {
      return wanted.cast(new JdbcMap((List<?>) value, type, zone));
    }
    Function<Cell, Object> reader = READERS.get(wanted);
    Object converted =
        reader != null
            ? reader.apply(new Cell(value, type, zone))
            : wanted == List.class ? JavaValues.toJava(value, type) : toObject(value, type, zone);
    if (!wanted.isInstance(converted)) {
      throw ErrorCode.TYPE_MISMATCH.error("Cannot read " + type + " as " + target.getName());
    }
    return wanted.cast(Objects.requireNonNull(converted));
  }

  /** As CAST would in a session with this zone. */
  static Object cast(Object value, DataType from, DataType to, ZoneId zone) {
    if (from.equals(to)) {
      return value;
    } else if (from.kind() == TypeKind.VARCHAR) {
      return TextForms.parse((String) value, to, zone);
    } else if (to.kind() == TypeKind.VARCHAR) {
      return TextForms.format(value, from, zone);
    } else if (from.kind() == TypeKind.TIMESTAMP_TZ && Cast.isPossible(DataType.TIMESTAMP, to)) {
      LocalDateTime local = new Cell(value, from, zone).zoned().toLocalDateTime();
      return Objects.requireNonNull(JavaValues.fromJava(local, to));
    } else if (to.kind() == TypeKind.TIMESTAMP_TZ && Cast.isPossible(from, DataType.TIMESTAMP)) {
      return Times.fromLocal((Long) cast(value, from, DataType.TIMESTAMP, zone), zone.getRules());
    }
    return Objects.requireNonNull(Cast.convert(value, from, to));
  }
}
