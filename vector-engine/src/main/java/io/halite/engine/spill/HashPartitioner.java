package io.halite.engine.spill;

import io.halite.engine.hash.ValueIndex;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Deals rows into parts, so that rows whose keys SQL holds equal share one. */
public final class HashPartitioner {
  private static final long NULL_BITS = 0x5851F42D4C957F2DL;

  private HashPartitioner() {}

  /** The rows of each part, in their order. Each level deals independently of the others. */
  public static Batch[] deal(Batch batch, Vector[] keys, int partCount, int level) {
    long[] hashes = hashes(keys, batch.size(), level);
    int[] counts = new int[partCount];
    for (long hash : hashes) {
      counts[part(hash, partCount)]++;
    }
    int[][] rows = new int[partCount][];
    for (int part = 0; part < partCount; part++) {
      rows[part] = new int[counts[part]];
    }
    for (int row = hashes.length - 1; row >= 0; row--) {
      int part = part(hashes[row], partCount);
      rows[part][--counts[part]] = row;
    }
    Batch[] parts = new Batch[partCount];
    for (int part = 0; part < partCount; part++) {
      parts[part] = batch.gather(rows[part], rows[part].length);
    }
    return parts;
  }

  /** A hash of each row, whatever kinds of vector hold its values. */
  public static long[] hashes(Vector[] keys, int count, int level) {
    long[] hashes = new long[count];
    long seed = mix(level + 1L);
    for (Vector key : keys) {
      long[] bits = bits(key);
      for (int row = 0; row < count; row++) {
        hashes[row] = mix(hashes[row] + seed + bits[row]);
      }
    }
    return hashes;
  }

  /** Goes by the hash's high half. */
  public static int part(long hash, int partCount) {
    return (int) (((hash >>> Integer.SIZE) * partCount) >>> Integer.SIZE);
  }

  private static long[] bits(Vector key) {
    if (key instanceof DictionaryVector coded && coded.dictionary().size() < coded.size()) {
      Vector entries = coded.dictionary();
      return new LongVector(bits(entries), null, entries.size())
          .gather(coded.codes(), coded.size())
          .values();
    }
    Vector flat = key.flatten();
    if (flat instanceof LongVector longs && longs.nulls() == null) {
      return longs.values();
    }
    long[] bits = new long[flat.size()];
    if (flat instanceof LongVector longs) {
      Arrays.setAll(bits, row -> longs.isNull(row) ? NULL_BITS : longs.values()[row]);
    } else if (flat instanceof DoubleVector doubles) {
      Arrays.setAll(bits, row -> doubles.isNull(row) ? NULL_BITS : bits(doubles.values()[row]));
    } else {
      Arrays.setAll(bits, row -> bits(flat.get(row)));
    }
    return bits;
  }

  private static long bits(double number) {
    return Double.doubleToLongBits(number + 0.0);
  }

  private static long bits(@Nullable Object value) {
    if (value instanceof Long number) {
      return number;
    }
    if (value instanceof Double number) {
      return bits(number.doubleValue());
    }
    // No level would part two keys that Java's own hashes confuse, as they do "Aa" and "BB".
    return value == null ? NULL_BITS : ValueIndex.hash(value);
  }

  private static long mix(long bits) {
    long mixed = (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> 32);
  }
}
