package io.halite.planner.model;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes whole rows to 128 bits. Different rows of the same types never give it the same bytes. */
final class RowDigests {
  private static final HashFunction HASH = Hashing.murmur3_128();

  private RowDigests() {}

  /** Two numbers for each row. */
  static long[] of(Batch rows) {
    Vector[] columns = Arrays.stream(rows.columns()).map(Vector::flatten).toArray(Vector[]::new);
    ByteBuffer digests = ByteBuffer.allocate(2 * Long.BYTES * rows.size());
    for (int row = 0; row < rows.size(); row++) {
      Hasher hasher = HASH.newHasher();
      for (Vector column : columns) {
        put(column.get(row), hasher);
      }
      digests.put(hasher.hash().asBytes());
    }
    long[] halves = new long[2 * rows.size()];
    digests.flip().asLongBuffer().get(halves);
    return halves;
  }

  /** A number comes after a negative tag, and anything else after its length. */
  private static void put(@Nullable Object value, Hasher hasher) {
    if (value == null) {
      hasher.putInt(-1);
    } else if (value instanceof Long number) {
      hasher.putInt(-2).putLong(number);
    } else if (value instanceof Double number) {
      hasher.putInt(-3).putLong(Double.doubleToLongBits(number));
    } else if (value instanceof BigInteger number && number.bitLength() < Long.SIZE) {
      put(number.longValue(), hasher);
    } else if (value instanceof List<?> members) {
      hasher.putInt(members.size());
      members.forEach(member -> put(member, hasher));
    } else {
      byte[] bytes =
          value instanceof Bytes binary
              ? binary.array()
              : value.toString().getBytes(StandardCharsets.UTF_8);
      hasher.putInt(bytes.length).putBytes(bytes);
    }
  }
}
