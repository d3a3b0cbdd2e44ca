package io.halite.storage.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Interval;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.apache.parquet.format.Type;

/**
 * How a leaf's stored values become SQL values.
 *
 * @param width the bytes of one value; zero for booleans and for values of varying length
 * @param scale that of a stored decimal
 */
record ColumnType(DataType type, Type physical, int width, Form form, int scale) {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** What the stored number or bytes mean. */
  enum Form {
    DIRECT,
    UNSIGNED,
    MILLISECONDS,
    NANOSECONDS,
    TEXT,
    INTERVAL,
    DECIMAL,
    /** A decimal of more than 38 digits, read as a DOUBLE. */
    HUGE_DECIMAL,
    UUID,
    HALF_FLOAT,
    JULIAN_TIMESTAMP,
    /** Parquet's own interval: months, days and milliseconds. */
    INTERVAL_PARTS
  }

  /** Older writers do not mark text, so binary that is declared as text is read as UTF-8. */
  ColumnType readAs(DataType wanted) {
    return type.equals(DataType.VARBINARY) && wanted.equals(DataType.VARCHAR)
        ? new ColumnType(wanted, physical, width, Form.TEXT, 0)
        : this;
  }

  boolean isBytes() {
    return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
  }

  /** Whether it is text of varying length, which can stay as its bytes. */
  boolean isText() {
    return form == Form.TEXT && physical == Type.BYTE_ARRAY;
  }

  /** Converts INT32 or INT64 values, in place where it can. */
  Vector fromLongs(long[] values) {
    if (form == Form.MILLISECONDS) {
      Arrays.setAll(values, i -> toMicros(values[i]));
    } else if (form == Form.NANOSECONDS) {
      Arrays.setAll(values, i -> Math.floorDiv(values[i], 1000));
    } else if (form == Form.UNSIGNED && physical == Type.INT32) {
      Arrays.setAll(values, i -> values[i] & 0xFFFF_FFFFL);
    } else if (form == Form.UNSIGNED) {
      VectorBuilder wide = new VectorBuilder(type, values.length);
      for (long value : values) {
        wide.add(value >= 0 ? (Object) value : new BigInteger(Long.toUnsignedString(value)));
      }
      return wide.build();
    }
    return new LongVector(values, null, values.length);
  }

  /** Converts one value that is stored as bytes. */
  Object fromBytes(byte[] bytes, int start, int length) {
    return switch (form) {
      case TEXT -> text(bytes, start, length);
      case INTERVAL -> TextForms.parse(text(bytes, start, length), type);
      case DECIMAL -> {
        Object unscaled = unscaled(bytes, start, length);
        Malformed.unless(
            type.isWide() || unscaled instanceof Long, "a decimal has more digits than its type");
        yield unscaled;
      }
      case INTERVAL_PARTS ->
          new Interval(
              LittleEndian.getInt(bytes, start),
              LittleEndian.getInt(bytes, start + Integer.BYTES),
              Integer.toUnsignedLong(LittleEndian.getInt(bytes, start + Long.BYTES)) * 1000);
      case HUGE_DECIMAL ->
          new BigDecimal(Values.toBigInteger(unscaled(bytes, start, length)), scale).doubleValue();
      case UUID -> {
        ByteBuffer bits = ByteBuffer.wrap(bytes, start, length);
        yield new UUID(bits.getLong(), bits.getLong()).toString();
      }
      case HALF_FLOAT -> halfFloat((bytes[start] & 0xFF) | bytes[start + 1] << Byte.SIZE);
      case JULIAN_TIMESTAMP ->
          (LittleEndian.getInt(bytes, start + Long.BYTES) - JULIAN_DAY_OF_1970) * MICROS_PER_DAY
              + Math.floorDiv(LittleEndian.getLong(bytes, start), 1000);
      case DIRECT, UNSIGNED, MILLISECONDS, NANOSECONDS ->
          new Bytes(Arrays.copyOfRange(bytes, start, start + length));
    };
  }

  private static long toMicros(long millis) {
    if (millis > Long.MAX_VALUE / 1000 || millis < Long.MIN_VALUE / 1000) {
      throw ErrorCode.DATETIME_OVERFLOW.error(millis + " milliseconds is out of range for a time");
    }
    return millis * 1000;
  }

  private static String text(byte[] bytes, int start, int length) {
    String text = new String(bytes, start, length, UTF_8);
    if (text.indexOf('\uFFFD') >= 0) {
      requireUtf8(bytes, start, length);
    }
    return text;
  }

  static void requireUtf8(byte[] bytes, int start, int length) {
    if (!Utf8.isWellFormed(bytes, start, length)) {
      throw ErrorCode.INVALID_ENCODING.error(
          "the text \"" + new String(bytes, start, length, UTF_8) + "\" is not valid UTF-8");
    }
  }

  private static Object unscaled(byte[] bytes, int start, int length) {
    long value = length == 0 ? 0 : bytes[start];
    for (int i = 1; i < length; i++) {
      if (value != (value << Byte.SIZE >> Byte.SIZE)) {
        return new BigInteger(bytes, start, length);
      }
      value = value << Byte.SIZE | (bytes[start + i] & 0xFF);
    }
    return value;
  }

  private static double halfFloat(int bits) {
    int exponent = (bits >> 10) & 31;
    double fraction = (bits & 1023) / 1024.0;
    double magnitude =
        exponent == 31
            ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
            : exponent == 0 ? Math.scalb(fraction, -14) : Math.scalb(1 + fraction, exponent - 15);
    return bits < 0 ? -magnitude : magnitude;
  }
}
