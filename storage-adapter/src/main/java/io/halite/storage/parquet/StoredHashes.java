package io.halite.storage.parquet;

import io.halite.storage.bloom.Hasher;
import io.halite.storage.parquet.ColumnType.Form;
import io.halite.type.Values;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.apache.parquet.format.Type;

/** A file's own Bloom filters hash values as they are stored, in the column's width and unit. */
final class StoredHashes {
  private static final int MICROS_PER_MILLI = 1000;

  private final ColumnType column;
  private final Hasher hasher = new Hasher();

  StoredHashes(ColumnType column) {
    this.column = column;
  }

  /** Passes on the hash of each stored form of the value. False if they cannot be listed. */
  boolean list(Object value, LongConsumer hashes) {
    Type physical = column.physical();
    Form form = column.form();
    if (value instanceof Double number) {
      return form == Form.DIRECT && listFloating(number, hashes);
    }
    if (physical == Type.INT32 || physical == Type.INT64) {
      long stored =
          ((Number) value).longValue() / (form == Form.MILLISECONDS ? MICROS_PER_MILLI : 1);
      hashes.accept(physical == Type.INT32 ? hasher.ofInt((int) stored) : hasher.ofLong(stored));
      return form != Form.NANOSECONDS;
    }
    if (physical != Type.BOOLEAN && (form == Form.TEXT || form == Form.DIRECT)) {
      hashes.accept(hasher.ofValue(value));
      return true;
    }
    // A decimal of varying length may be padded, so it has no one form.
    if (form == Form.DECIMAL && physical == Type.FIXED_LEN_BYTE_ARRAY) {
      hashes.accept(hasher.ofBytes(bigEndian(Values.toBigInteger(value), column.width())));
      return true;
    }
    return form == Form.UUID && listUuid((String) value, hashes);
  }

  /** Zero has two forms, and NaN has millions. */
  private boolean listFloating(double number, LongConsumer hashes) {
    for (double signed : number == 0 ? new double[] {0.0, -0.0} : new double[] {number}) {
      hashes.accept(
          column.physical() == Type.FLOAT
              ? hasher.ofInt(Float.floatToRawIntBits((float) signed))
              : hasher.ofLong(Double.doubleToRawLongBits(signed)));
    }
    return !Double.isNaN(number);
  }

  private boolean listUuid(String text, LongConsumer hashes) {
    try {
      UUID id = UUID.fromString(text);
      ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
      bytes.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
      hashes.accept(hasher.ofBytes(bytes.array()));
    } catch (IllegalArgumentException notAUuid) {
      // No stored value is read as this text.
    }
    return true;
  }

  private static byte[] bigEndian(BigInteger value, int width) {
    byte[] shortest = value.toByteArray();
    byte[] bytes = new byte[width];
    for (int i = 1; i <= width; i++) {
      bytes[width - i] =
          i <= shortest.length ? shortest[shortest.length - i] : (byte) (shortest[0] >> Byte.SIZE);
    }
    return bytes;
  }
}
