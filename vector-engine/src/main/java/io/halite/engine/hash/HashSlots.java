package io.halite.engine.hash;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The numbers of values by their hashes. The values are kept elsewhere, and a probe leaves the
 * table only for a likely match. Threads may read at once.
 */
final class HashSlots {
  /** The most values to {@link #guess} at once, so that their loads are still cached afterwards. */
  static final int TILE = 128;

  static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int CACHED_VALUES = 1 << 14;
  private static final int MAX_SLOTS = 1 << 30;
  private static final long[] NO_TABLE = new long[1];

  /** A hash in the high half, and a number plus one in the low half; zero if free. */
  private long[] table = NO_TABLE;

  private int size;

  static int hash(byte[] bytes, int start, int length) {
    long hash = length;
    int end = start + length;
    int at = start;
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      hash = (hash ^ (long) LONGS.get(bytes, at)) * MULTIPLIER;
      hash ^= hash >>> 32;
    }
    long rest = 0;
    if (length >= Long.BYTES) {
      rest = (long) LONGS.get(bytes, end - Long.BYTES);
    } else {
      for (; at < end; at++) {
        rest = rest << Byte.SIZE | (bytes[at] & 0xFF);
      }
    }
    return finish((hash ^ rest) * MULTIPLIER);
  }

  static int finish(long hash) {
    return (int) (((hash ^ (hash >>> 32)) * MULTIPLIER) >>> 32);
  }

  int size() {
    return size;
  }

  long bytes() {
    return (long) Long.BYTES * table.length;
  }

  /** Whether it has outgrown the processor's caches. */
  boolean isLarge() {
    return size >= CACHED_VALUES;
  }

  /**
   * Writes the first number that has each hash, or else zero. Finding a value in a large index
   * misses the caches several times in a row; taking each step for many lets their misses overlap.
   */
  void guess(int[] hashes, int count, int[] ids) {
    for (int i = 0; i < count; i++) {
      long entry = table[hashes[i] & (table.length - 1)];
      int differs = hashOf(entry) ^ hashes[i];
      ids[i] = (int) entry | ((differs | -differs) >> 31);
    }
    for (int i = 0; i < count; i++) {
      ids[i] = Math.max(0, ids[i] < 0 ? idAt(first(hashes[i])) : ids[i] - 1);
    }
  }

  /** The first slot that has this hash or is free. */
  int first(int hash) {
    return next(hash - 1, hash);
  }

  /** The same, after this slot. */
  int next(int after, int hash) {
    int mask = table.length - 1;
    int slot = (after + 1) & mask;
    while (table[slot] != 0 && hashOf(table[slot]) != hash) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  /** -1 if the slot is free. */
  int idAt(int slot) {
    return (int) table[slot] - 1;
  }

  void put(int hash, int id) {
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

  private static int hashOf(long entry) {
    return (int) (entry >>> 32);
  }
}
