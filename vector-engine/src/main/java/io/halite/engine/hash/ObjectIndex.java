package io.halite.engine.hash;

import io.halite.type.Bytes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the numbers of boxed values. Its table holds no references, so a million values are two
 * arrays to the garbage collector, and a probe leaves the table only for a likely match.
 */
final class ObjectIndex {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final int MAX_SLOTS = 1 << 30;
  private static final long[] NO_TABLE = new long[1];

  /** A hash in the high half, and a number plus one in the low half; zero if free. */
  private long[] table = NO_TABLE;

  private @Nullable Object[] values = {};
  private int size;

  boolean isEmpty() {
    return size == 0;
  }

  /** By number, with null where a number was not put. */
  @Nullable Object[] values(int count) {
    return Arrays.copyOf(values, count);
  }

  /** Java's own hashes multiply by 31, which makes numbered names and packed numbers collide. */
  static int hash(@Nullable Object value) {
    long hash = 0;
    if (value instanceof String text) {
      for (int i = 0; i < text.length(); i++) {
        hash = (hash + text.charAt(i) + 1) * MULTIPLIER;
      }
    } else if (value instanceof Bytes bytes) {
      for (byte each : bytes.array()) {
        hash = (hash + (each & 0xFF) + 1) * MULTIPLIER;
      }
    } else if (value instanceof List<?> members) {
      for (Object member : members) {
        hash = (hash + hash(member) + 1) * MULTIPLIER;
      }
    } else if (value != null) {
      hash = value instanceof Long number ? number : value.hashCode();
    }
    return (int) (((hash ^ (hash >>> 32)) * MULTIPLIER) >>> 32);
  }

  /** The value's number, or -1. Threads may call this at once. */
  int find(Object value, int hash) {
    int mask = table.length - 1;
    for (int slot = hash & mask; table[slot] != 0; slot = (slot + 1) & mask) {
      int id = (int) table[slot] - 1;
      if ((int) (table[slot] >>> 32) == hash && value.equals(values[id])) {
        return id;
      }
    }
    return -1;
  }

  /** Gives a number to a value that has none. */
  void put(Object value, int hash, int id) {
    if (id >= values.length) {
      values = Arrays.copyOf(values, id + (id >> 1) + 16);
    }
    values[id] = value;
    if (++size > table.length / 2 && table.length < MAX_SLOTS) {
      long[] old = table;
      table = new long[Math.max(16, 2 * old.length)];
      for (long entry : old) {
        if (entry != 0) {
          place(entry);
        }
      }
    }
    place(((long) hash << 32) | (id + 1));
  }

  private void place(long entry) {
    int mask = table.length - 1;
    int slot = (int) (entry >>> 32) & mask;
    while (table[slot] != 0) {
      slot = (slot + 1) & mask;
    }
    table[slot] = entry;
  }
}
