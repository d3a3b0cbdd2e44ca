package io.halite.planner.model;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.planner.logical.Lists;
import io.halite.type.Bytes;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a join's key one number, the same on both sides. Runs store these, so they never change.
 * Two keys that share a number can only make a run stale without need.
 */
public final class KeyCodes {
  private static final HashFunction FINGERPRINT = Hashing.farmHashFingerprint64();
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long NULL = 0xD1B54A32D192ED03L;

  /** Few enough to store cheaply, and enough that a new key hardly ever meets an old one's code. */
  private static final int HASH_BITS = 48;

  private final List<Evaluator> parts;
  private final boolean isOneInteger;

  /** For one thread, from one side's expressions. */
  public KeyCodes(List<Expr> key) {
    parts = Lists.map(key, Evaluators::compile);
    isOneInteger = key.size() == 1 && key.get(0).type().isExact();
  }

  /** A lone number is its own code, so that neighbouring keys take next to no room. */
  public long[] of(Batch rows) {
    long[] codes = new long[rows.size()];
    for (Evaluator part : parts) {
      long[] bits = bits(part.evaluate(rows));
      if (isOneInteger) {
        return bits;
      }
      mixInto(codes, bits);
    }
    for (int row = 0; row < codes.length; row++) {
      codes[row] >>>= Long.SIZE - HASH_BITS;
    }
    return codes;
  }

  private static void mixInto(long[] hashes, long[] bits) {
    for (int row = 0; row < hashes.length; row++) {
      long hash = hashes[row] + bits[row] + GOLDEN;
      hash = (hash ^ (hash >>> 30)) * 0xBF58476D1CE4E5B9L;
      hash = (hash ^ (hash >>> 27)) * 0x94D049BB133111EBL;
      hashes[row] = hash ^ (hash >>> 31);
    }
  }

  private static long[] bits(Vector values) {
    Vector flat = values.flatten();
    if (flat instanceof LongVector numbers && numbers.nulls() == null) {
      return Arrays.copyOf(numbers.values(), numbers.size());
    }
    long[] bits = new long[flat.size()];
    for (int row = 0; row < bits.length; row++) {
      bits[row] = bits(flat.get(row));
    }
    return bits;
  }

  private static long bits(@Nullable Object value) {
    if (value instanceof Long number) {
      return number;
    }
    if (value instanceof Double number) {
      return Double.doubleToLongBits(number + 0.0);
    }
    if (value instanceof BigInteger number) {
      return number.bitLength() < Long.SIZE ? number.longValue() : hash(number.toByteArray());
    }
    if (value instanceof Bytes bytes) {
      return hash(bytes.array());
    }
    if (value instanceof List<?> members) {
      long[] hash = {members.size()};
      members.forEach(member -> mixInto(hash, new long[] {bits(member)}));
      return hash[0];
    }
    return value == null ? NULL : hash(value.toString().getBytes(StandardCharsets.UTF_8));
  }

  private static long hash(byte[] bytes) {
    return FINGERPRINT.hashBytes(bytes).asLong();
  }
}
