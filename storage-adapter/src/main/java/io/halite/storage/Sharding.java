package io.halite.storage;

import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Assigns rows to shards by the values of some columns. Values that SQL holds equal get the same
 * shard. Stored files depend on this hash, so it never changes.
 */
public final class Sharding {
  private Sharding() {}

  /** The shard of each of the first {@code size} rows. */
  public static int[] shards(List<Vector> columns, int size, int shardCount) {
    int[] shards = new int[size];
    for (int row = 0; row < size; row++) {
      long hash = 0;
      for (int i = 0; i < columns.size(); i++) {
        hash = extend(hash, columns.get(i).get(row));
      }
      shards[row] = reduce(hash, shardCount);
    }
    return shards;
  }

  /** For each shard, the rows of one column that are in it. */
  public static int[][] rowsByShard(Vector column, int shardCount) {
    int[] shards = shards(List.of(column), column.size(), shardCount);
    int[] counts = new int[shardCount];
    for (int shard : shards) {
      counts[shard]++;
    }
    int[][] rows = new int[shardCount][];
    Arrays.setAll(rows, shard -> new int[counts[shard]]);
    for (int row = shards.length - 1; row >= 0; row--) {
      rows[shards[row]][--counts[shards[row]]] = row;
    }
    return rows;
  }

  /** The shard of the rows that have these boxed values. */
  public static int shard(List<? extends @Nullable Object> key, int shardCount) {
    long hash = 0;
    for (Object value : key) {
      hash = extend(hash, value);
    }
    return reduce(hash, shardCount);
  }

  static int reduce(long hash, int shardCount) {
    return Math.floorMod(hash, shardCount);
  }

  /** One step of SplitMix64 from the hash so far plus the value's bits. */
  static long extend(long hash, @Nullable Object value) {
    long mixed = hash + bits(value) + 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  private static long bits(@Nullable Object value) {
    if (value instanceof Long number) {
      return number;
    }
    if (value instanceof String text) {
      return text.hashCode();
    }
    if (value instanceof Double number) {
      return Double.doubleToLongBits(number + 0.0);
    }
    if (value instanceof Bytes bytes) {
      return Arrays.hashCode(bytes.array());
    }
    // NULL and nested values all count as zero.
    return value instanceof BigInteger wide ? wide.longValue() : 0;
  }
}
