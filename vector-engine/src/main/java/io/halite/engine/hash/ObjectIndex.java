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
  /** The most values to {@link #prepare} at once, so that their loads are still cached. */
  static final int TILE = 128;

  private static final int CACHED_VALUES = 1 << 14;
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final int MAX_SLOTS = 1 << 30;
  private static final long[] NO_TABLE = new long[1];

  /** A hash in the high half, and a number plus one in the low half; zero if free. */
  private long[] table = NO_TABLE;

  private @Nullable Object[] values = {};
  private int size;

  @SuppressWarnings("UnusedVariable") // The compiler would drop loads that can have no effect.
  private int prefetched;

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
    } else if (value instanceof Double number) {
      hash = Double.hashCode(number + 0.0);
    } else if (value != null) {
      hash = value instanceof Long number ? number : value.hashCode();
    }
    return (int) (((hash ^ (hash >>> 32)) * MULTIPLIER) >>> 32);
  }

  /**
   * Writes the hashes of the values {@code from} up to {@code to} to the start of {@code hashes}.
   * Finding one in a large index misses the processor's caches three times, each after the other,
   * so this also makes those loads for all of them, a step at a time, in which they overlap.
   */
  void prepare(@Nullable Object[] wanted, int from, int to, int[] hashes) {
    int count = to - from;
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(wanted[from + i]);
    }
    if (size < CACHED_VALUES) {
      return;
    }
    long[] entries = new long[count];
    for (int i = 0; i < count; i++) {
      entries[i] = table[hashes[i] & (table.length - 1)];
    }
    @Nullable Object[] likely = new Object[count];
    for (int i = 0; i < count; i++) {
      long entry = hashOf(entries[i]) == hashes[i] ? entries[i] : table[slotOf(hashes[i])];
      entries[i] = Math.max(0, (int) entry - 1);
    }
    for (int i = 0; i < count; i++) {
      likely[i] = values[(int) entries[i]];
    }
    int loaded = 0;
    for (Object value : likely) {
      loaded += value instanceof String text ? text.length() : 0;
    }
    if (loaded < 0) {
      prefetched = loaded;
    }
  }

  /** The first slot that has this hash or is free. */
  private int slotOf(int hash) {
    int mask = table.length - 1;
    int slot = hash & mask;
    while (table[slot] != 0 && hashOf(table[slot]) != hash) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private static int hashOf(long entry) {
    return (int) (entry >>> 32);
  }

  /** The value's number, or -1. Threads may call this at once. */
  int find(Object value, int hash) {
    int mask = table.length - 1;
    for (int slot = hash & mask; table[slot] != 0; slot = (slot + 1) & mask) {
      int id = (int) table[slot] - 1;
      if (hashOf(table[slot]) == hash && value.equals(values[id])) {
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
    int slot = hashOf(entry) & mask;
    while (table[slot] != 0) {
      slot = (slot + 1) & mask;
    }
    table[slot] = entry;
  }
}
