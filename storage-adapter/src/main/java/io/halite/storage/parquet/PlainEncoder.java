package io.halite.storage.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.Values;
import java.math.BigInteger;
import org.apache.parquet.format.Type;

/** Writes flat vectors that have no NULL in the PLAIN encoding. */
final class PlainEncoder {
  private PlainEncoder() {}

  static void encode(Vector values, Type physical, ByteOutput output) {
    int count = values.size();
    switch (physical) {
      case BOOLEAN -> {
        long[] bits = new long[(count + 7) & -Byte.SIZE];
        System.arraycopy(longs(values), 0, bits, 0, count);
        output.writePacked(bits, 0, bits.length, 1);
      }
      case INT32, INT64 -> {
        long[] longs = longs(values);
        int width = physical == Type.INT32 ? Integer.BYTES : Long.BYTES;
        int start = output.extend(count * width);
        // The upper half of a narrow value is overwritten by the next one.
        for (int i = 0; i < count; i++) {
          LittleEndian.putLong(output.array(), start + i * width, longs[i]);
        }
      }
      case FLOAT -> {
        double[] doubles = ((DoubleVector) values).values();
        for (int i = 0; i < count; i++) {
          output.write(Float.floatToIntBits((float) doubles[i]), Float.BYTES);
        }
      }
      case DOUBLE -> {
        double[] doubles = ((DoubleVector) values).values();
        for (int i = 0; i < count; i++) {
          output.write(Double.doubleToLongBits(doubles[i]), Double.BYTES);
        }
      }
      case BYTE_ARRAY -> {
        for (int i = 0; i < count; i++) {
          byte[] bytes = bytes(requireNonNull(values.get(i)));
          output.write(bytes.length, Integer.BYTES);
          output.write(bytes);
        }
      }
      case FIXED_LEN_BYTE_ARRAY -> {
        for (int i = 0; i < count; i++) {
          BigInteger unscaled = Values.toBigInteger(requireNonNull(values.get(i)));
          // Only a partial sum can be so large, since no other value has more than 38 digits.
          if (unscaled.bitLength() >= 2 * Long.SIZE) {
            throw ErrorCode.NUMERIC_OVERFLOW.error(
                "a group's SUM has more than 38 digits, and cannot be stored; add it up as a DOUBLE");
          }
          output.write(Long.reverseBytes(unscaled.shiftRight(Long.SIZE).longValue()), Long.BYTES);
          output.write(Long.reverseBytes(unscaled.longValue()), Long.BYTES);
        }
      }
      case INT96 -> throw new IllegalArgumentException("INT96 is never written");
    }
  }

  /** A wide decimal may arrive boxed even though each of its values fits a long. */
  static long[] longs(Vector values) {
    if (values instanceof LongVector longs) {
      return longs.values();
    }
    long[] unboxed = new long[values.size()];
    for (int i = 0; i < unboxed.length; i++) {
      unboxed[i] = (Long) requireNonNull(values.get(i));
    }
    return unboxed;
  }

  private static byte[] bytes(Object value) {
    return value instanceof Bytes bytes ? bytes.array() : value.toString().getBytes(UTF_8);
  }
}
