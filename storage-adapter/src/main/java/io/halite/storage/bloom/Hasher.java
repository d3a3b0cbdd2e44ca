package io.halite.storage.bloom;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.type.Bytes;
import io.halite.type.Values;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.column.values.bloomfilter.XxHash;

/** The XXH64 hashes that filters hold. Each thread has its own. */
public final class Hasher {
  private final XxHash function = new XxHash();
  private final ByteBuffer four = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private final ByteBuffer eight = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);

  public long ofInt(int value) {
    return function.hashBytes(four.putInt(0, value).array());
  }

  public long ofLong(long value) {
    return function.hashBytes(eight.putLong(0, value).array());
  }

  public long ofBytes(byte[] value) {
    return function.hashBytes(value);
  }

  /** With one zero and one NaN. */
  public long ofDouble(double value) {
    return ofLong(Double.doubleToLongBits(value + 0.0));
  }

  /** The same for all values that SQL holds equal, however a file stores them. */
  public long ofValue(Object value) {
    Object plain = value instanceof BigInteger wide ? Values.unscaled(wide) : value;
    if (plain instanceof Long number) {
      return ofLong(number);
    }
    if (plain instanceof Double number) {
      return ofDouble(number);
    }
    if (plain instanceof String text) {
      return ofBytes(text.getBytes(UTF_8));
    }
    return ofBytes(
        plain instanceof Bytes bytes ? bytes.array() : ((BigInteger) plain).toByteArray());
  }
}
