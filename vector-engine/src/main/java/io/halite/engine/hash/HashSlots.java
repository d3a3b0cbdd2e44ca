package io.halite.engine.hash;

import static io.halite.engine.vector.TextVector.word;

/**
 * The numbers of values by their hashes. The values are kept elsewhere, and a probe leaves the
 * table only for a likely match. Threads may read at once.
 */
final class HashSlots {
  /** The most values to {@link #guess} at once, so that their loads are still cached afterwards. */
  static final int TILE = 128;

  static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private static final int CACHED_VALUES = 1 << 14;
  private static final int MAX_SLOTS = 1 << 30;
  private static final long[] NO_TABLE = new long[1];

  /** A hash in the high half, and a number plus one in the low half; zero if free. */
  private long[] table = NO_TABLE;

  private int size;

  /** Up to four words, which may overlap, are taken with no loop and in two chains at once. */
  static int hash(byte[] bytes, int start, int length) {
    long hash = length * MULTIPLIER;
    int end = start + length;
    if (length < Long.BYTES) {
      long rest = 0;
      for (int at = start; at < end; at++) {
        rest = rest << Byte.SIZE | (bytes[at] & 0xFF);
      }
      return finish(mix(hash, rest));
    }
    int at = start;
    for (; end - at > 4 * Long.BYTES; at += 2 * Long.BYTES) {
      hash = mix(mix(hash, word(bytes, at)), word(bytes, at + Long.BYTES));
    }
    int last = end - Long.BYTES;
    int step = Math.min(Long.BYTES, last - at);
    long head = mix(mix(hash, word(bytes, at)), word(bytes, at + step));
    long tail = mix(mix(0, word(bytes, last - step)), word(bytes, last));
    return finish(head + Long.rotateLeft(tail, 23));
  }

  static long mix(long hash, long word) {
    long product = (hash ^ word) * MULTIPLIER;
    return product ^ (product >>> 32);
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
   * Writes the first number that has each hash, or else -1. Finding a value in a large index misses
   * the caches several times in a row; taking each step for many lets their misses overlap, and
   * leaves no branch to guess.
   *
   * @param pending scratch space for as many
   */
  void guess(int[] hashes, int count, int[] ids, int[] pending) {
    long[] slots = table;
    for (int i = 0; i < count; i++) {
      pending[i] = i;
      // Only to load the slot. A step stores where its loads decide, which holds up later loads.
      ids[i] = (int) slots[hashes[i] & (slots.length - 1)];
    }
    for (int step = 0, left = count; left > 0; step++) {
      left = tryStep(step, hashes, ids, pending, left);
    }
  }

  /** Keeps pending those whose slot has another hash, and counts them. */
  private int tryStep(int step, int[] hashes, int[] ids, int[] pending, int count) {
    long[] slots = table;
    int left = 0;
    for (int k = 0; k < count; k++) {
      int i = pending[k];
      long entry = slots[(hashes[i] + step) & (slots.length - 1)];
      int differs = hashOf(entry) ^ hashes[i];
      ids[i] = (int) entry - 1;
      pending[left] = i;
      left += ((differs | -differs) & -(int) entry) >>> 31;
    }
    return left;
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
