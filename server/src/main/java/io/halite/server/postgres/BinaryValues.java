package io.halite.server.postgres;

import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.pgcatalog.PgType;
import io.halite.storage.export.TextResults;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Interval;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values in PostgreSQL's binary format. */
final class BinaryValues {
  /** Its dates and times count from the year 2000. */
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

  private static final long EPOCH_MICROS = EPOCH_DAY * Times.DAY;

  /** A NUMERIC is a list of groups of this many digits. */
  private static final int GROUP_DIGITS = 4;

  private static final BigInteger GROUP_BASE = BigInteger.TEN.pow(GROUP_DIGITS);
  private static final int MOST_GROUPS = 64;
  private static final int NEGATIVE = 0x4000;

  private BinaryValues() {}

  /** With its length in front. */
  static void write(Outbox out, @Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      out.int32(-1);
      return;
    }
    int start = out.beginValue();
    content(out, value, type, zone).endValue(start);
  }

  private static Outbox content(Outbox out, Object value, DataType type, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> out.int8(((Long) value).intValue());
      case TINYINT, SMALLINT -> out.int16(((Long) value).intValue());
      case INTEGER -> out.int32(((Long) value).intValue());
      case BIGINT, TIME -> out.int64((Long) value);
      case FLOAT -> out.int32(Float.floatToIntBits(((Double) value).floatValue()));
      case DOUBLE -> out.int64(Double.doubleToLongBits((Double) value));
      case DECIMAL -> numeric(out, Values.toBigInteger(value), type.scale());
      case VARCHAR -> out.raw((String) value);
      case VARBINARY -> out.raw(((Bytes) value).array());
      case DATE ->
          out.int32((int) within((Long) value - EPOCH_DAY, Integer.MIN_VALUE, Integer.MAX_VALUE));
      case TIMESTAMP, TIMESTAMP_TZ -> out.int64(Times.add((Long) value, -EPOCH_MICROS, 1));
      case INTERVAL -> {
        Interval interval = (Interval) value;
        yield out.int64(interval.micros()).int32(interval.days()).int32(interval.months());
      }
      case ARRAY, MAP, STRUCT ->
          PgType.Use.of(type).isArray()
              ? array(out, (List<?>) value, type.element(), zone)
              : out.raw(TextResults.json(value, type, zone));
    };
  }

  private static Outbox numeric(Outbox out, BigInteger unscaled, int scale) {
    int padding = Math.floorMod(-scale, GROUP_DIGITS);
    BigInteger rest = unscaled.abs().multiply(BigInteger.TEN.pow(padding));
    int weight = -(scale + padding) / GROUP_DIGITS - 1;
    Deque<Integer> groups = new ArrayDeque<>();
    for (; rest.signum() > 0; weight++) {
      BigInteger[] parts = rest.divideAndRemainder(GROUP_BASE);
      if (parts[1].signum() > 0 || !groups.isEmpty()) {
        groups.push(parts[1].intValue());
      }
      rest = parts[0];
    }
    out.int16(groups.size()).int16(groups.isEmpty() ? 0 : weight);
    out.int16(unscaled.signum() < 0 ? NEGATIVE : 0).int16(scale);
    groups.forEach(out::int16);
    return out;
  }

  private static Outbox array(Outbox out, List<?> elements, DataType type, ZoneId zone) {
    out.int32(elements.isEmpty() ? 0 : 1);
    out.int32(elements.stream().anyMatch(Objects::isNull) ? 1 : 0).int32(PgType.Use.of(type).oid());
    if (!elements.isEmpty()) {
      out.int32(elements.size()).int32(1);
    }
    elements.forEach(element -> write(out, element, type, zone));
    return out;
  }

  /** A boxed value, except that a NUMERIC is a BigDecimal. */
  static Object read(byte[] bytes, PgType.Use type) {
    Message fields = new Message(bytes);
    Object value = type.isArray() ? array(fields, type.base()) : scalar(fields, type.base());
    fields.end();
    return value;
  }

  private static Object scalar(Message in, PgType type) {
    return switch (type) {
      case BOOL -> in.letter() == 0 ? 0L : 1L;
      case INT2 -> (long) in.int16();
      case INT4 -> (long) in.int32();
      case OID -> Integer.toUnsignedLong(in.int32());
      case INT8 -> in.int64();
      case FLOAT4 -> (double) Float.intBitsToFloat(in.int32());
      case FLOAT8 -> Double.longBitsToDouble(in.int64());
      case NUMERIC -> numeric(in);
      case CHAR, NAME, TEXT, JSON, BPCHAR, VARCHAR -> Message.utf8(in.rest());
      case UUID -> new java.util.UUID(in.int64(), in.int64()).toString();
      case BYTEA -> new Bytes(in.rest());
      // The extremes stand for infinity, which Halite has not.
      case DATE -> within(in.int32(), Integer.MIN_VALUE, Integer.MAX_VALUE - EPOCH_DAY) + EPOCH_DAY;
      case TIME -> within(in.int64(), -1, Times.DAY + 1);
      case TIMESTAMP, TIMESTAMPTZ ->
          Times.add(within(in.int64(), Long.MIN_VALUE, Long.MAX_VALUE), EPOCH_MICROS, 1);
      case INTERVAL -> {
        long micros = in.int64();
        int days = in.int32();
        yield new Interval(in.int32(), days, micros);
      }
    };
  }

  private static long within(long time, long above, long below) {
    if (time <= above || time >= below) {
      throw Times.overflow();
    }
    return time;
  }

  private static BigDecimal numeric(Message in) {
    int groups = in.count();
    int weight = in.int16();
    int sign = in.count();
    int scale = in.count();
    if ((sign != 0 && sign != NEGATIVE) || groups > MOST_GROUPS || Math.abs(weight) > MOST_GROUPS) {
      throw ErrorCode.NUMERIC_OVERFLOW.error("a NUMERIC must be finite, with at most 38 digits");
    }
    BigInteger digits = BigInteger.ZERO;
    for (int i = 0; i < groups; i++) {
      digits = digits.multiply(GROUP_BASE).add(BigInteger.valueOf(in.count()));
    }
    BigDecimal value =
        new BigDecimal(sign == 0 ? digits : digits.negate(), (groups - 1 - weight) * GROUP_DIGITS);
    return value.setScale(Math.min(scale, MOST_GROUPS * GROUP_DIGITS), RoundingMode.DOWN);
  }

  private static List<@Nullable Object> array(Message in, PgType base) {
    int dimensions = in.int32();
    in.int32();
    if (in.int32() != base.oid()) {
      throw ErrorCode.TYPE_MISMATCH.error("an array's elements are not of the parameter's type");
    }
    if (dimensions != 0 && dimensions != 1) {
      throw ErrorCode.NOT_SUPPORTED.error("an array parameter has one dimension");
    }
    List<@Nullable Object> elements = new ArrayList<>();
    if (dimensions == 1) {
      int size = in.int32();
      in.int32();
      while (elements.size() < size) {
        byte[] element = in.value();
        elements.add(element == null ? null : read(element, new PgType.Use(base, false)));
      }
    }
    return elements;
  }
}
